title: "spacy-coref-de"
description: >-
  Trains a German coreference model. By default it uses the small corpus in this repository and works offline.
  Point `train` and `dev` at your own corpus: `spacy project run all . --vars.train my/train.conllu --vars.dev my/dev.conllu`.

vars:
  train: "corpus/train.jsonl"
  dev: "corpus/dev.jsonl"
  config: "fast"
  steps: 1500
  pipeline: "de_core_news_md"
  # The pipelines whose parses the model learns from, separated by commas.
  parsers: "de_core_news_md"
  text: "corpus"
  work: "work"

workflows:
  all:
    - convert
    - train
    - evaluate
    - package

commands:
  - name: convert
    help: "Check the corpus, in any format that the package reads, and store it as .spacy files."
    script:
      - "python -c \"import os; os.makedirs('${vars.work}', exist_ok=True)\""
      - "python -m spacy_coref_de convert '${vars.train}' '${vars.work}/train.spacy'"
      - "python -m spacy_coref_de convert '${vars.dev}' '${vars.work}/dev.spacy'"
    # The config system fuses two neighbouring entries that are nothing but a variable. Paths ignore the slash.
    deps:
      - "${vars.train}/"
      - "${vars.dev}/"
    outputs:
      - "${vars.work}/train.spacy"
      - "${vars.work}/dev.spacy"

  - name: train
    help: "Train the model of configs/${vars.config}.cfg, and add it to the German pipeline."
    script:
      - >-
        python -m spacy train configs/${vars.config}.cfg --output '${vars.work}/${vars.config}'
        --paths.train '${vars.work}/train.spacy' --paths.dev '${vars.work}/dev.spacy'
        --training.max_steps ${vars.steps} --corpora.train.pipelines '${vars.parsers}'
      - "python scripts/assemble.py '${vars.pipeline}' '${vars.work}/${vars.config}/model-last' '${vars.work}/${vars.config}/pipeline'"
    deps:
      - "configs/${vars.config}.cfg"
      - "${vars.work}/train.spacy"
      - "${vars.work}/dev.spacy"
    outputs:
      - "${vars.work}/${vars.config}/pipeline"

  - name: evaluate
    help: "Score the whole pipeline on the raw text of the development set."
    script:
      - >-
        python -m spacy benchmark accuracy '${vars.work}/${vars.config}/pipeline' '${vars.work}/dev.spacy'
        --output '${vars.work}/${vars.config}/scores.json'
    deps:
      - "${vars.work}/${vars.config}/pipeline"
      - "${vars.work}/dev.spacy"
    outputs:
      - "${vars.work}/${vars.config}/scores.json"

  - name: package
    help: "Make a folder that pip installs as the pipeline de_coref_${vars.config}."
    script:
      - >-
        python -m spacy package '${vars.work}/${vars.config}/pipeline' '${vars.work}'
        --name coref_${vars.config} --version 1.0.0 --build none --force
    deps:
      - "${vars.work}/${vars.config}/pipeline"
    outputs:
      - "${vars.work}/de_coref_${vars.config}-1.0.0"

  - name: thesis
    help: "Rebuild the papers' tables on the corpus. Needs the extra `baselines`."
    script:
      - "python -c \"import os; os.makedirs('${vars.work}', exist_ok=True)\""
      - >-
        python scripts/thesis.py --train '${vars.train}' --test '${vars.dev}' --pipeline '${vars.pipeline}'
        --output '${vars.work}/thesis.md'
    deps:
      - "${vars.train}/"
      - "${vars.dev}/"
    outputs:
      - "${vars.work}/thesis.md"

  - name: semantics
    help: "Build the verb-argument graph and vectors from the folder `text`, then the gates. Needs the extra `semantics`."
    script:
      - "python scripts/build_semantics.py '${vars.text}' '${vars.work}/verbs' --leave-out '${vars.dev}'"
      - "python scripts/semantics_gate.py train '${vars.train}' salience --folder '${vars.work}/verbs'"
      - "python scripts/semantics_gate.py train '${vars.train}' fast --folder '${vars.work}/verbs'"
    deps:
      - "${vars.text}/"
      - "${vars.train}/"
    outputs:
      - "${vars.work}/verbs"
