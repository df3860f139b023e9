// One set of listeners serves every picture on a page, also those that a notebook adds later.
(() => {
  if (window.corefDePicture) return;
  window.corefDePicture = true;

  const tip = Object.assign(document.createElement("div"), { className: "cd-tip", role: "tooltip" });
  const indexes = new WeakMap();
  let lit = [];
  let pinned = null;

  const pictureOf = (element) => element.closest(".coref-de");
  const isMention = (element) => element.classList.contains("cd-mention");
  // Some notebooks put their output in a shadow tree, which hides the event's real target.
  const targetOf = (event) => event.composedPath()[0].closest?.(".coref-de [data-chain]") ?? null;

  // A chain's mentions, then its entry in the list.
  function chainOf(element) {
    const picture = pictureOf(element);
    if (!indexes.has(picture)) {
      const index = {};
      for (const member of picture.querySelectorAll("[data-chain]")) (index[member.dataset.chain] ??= []).push(member);
      indexes.set(picture, index);
    }
    return indexes.get(picture)[element.dataset.chain];
  }

  function explain(mention) {
    if (mention.title) {
      mention.setAttribute("aria-description", mention.title);
      mention.title = "";
    }
    tip.textContent = mention.getAttribute("aria-description");
    const picture = pictureOf(mention);
    picture.append(tip);
    const frame = picture.getBoundingClientRect();
    const line = [...mention.getClientRects()].at(-1);
    const fitsBelow = line.bottom + tip.offsetHeight + 8 <= Math.min(frame.bottom, innerHeight);
    const top = fitsBelow ? line.bottom + 8 : line.top - tip.offsetHeight - 8;
    tip.style.top = `${Math.max(0, top - frame.top)}px`;
    const left = Math.min(line.left, mention.closest(".cd-text").getBoundingClientRect().right - tip.offsetWidth);
    tip.style.left = `${Math.max(0, left - frame.left)}px`;
  }

  function show(element) {
    const shown = element ?? pinned;
    for (const member of lit) member.classList.remove("cd-lit");
    lit = shown ? chainOf(shown) : [];
    for (const member of lit) member.classList.add("cd-lit");
    tip.remove();
    if (element && isMention(element)) explain(element);
  }

  function step(element, direction) {
    const mentions = chainOf(element).filter(isMention);
    mentions.at((mentions.indexOf(element) + direction) % mentions.length).focus();
  }

  for (const type of ["mouseover", "focusin"]) document.addEventListener(type, (event) => show(targetOf(event)));
  document.addEventListener("focusout", () => show(null));
  document.addEventListener("click", (event) => {
    pinned = targetOf(event);
    show(pinned);
    if (pinned && !isMention(pinned)) step(pinned, 1);
  });
  document.addEventListener("keydown", (event) => {
    const element = targetOf(event);
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Escape") {
      pinned = null;
      show(null);
    } else if (element && direction && !(event.altKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      step(element, direction);
    }
  });
})();
