name: Check the generated code
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      # PYLLC_REPOSITORY is a repository variable: the URL of your clone of pyllc.
      - run: pip install "git+$PYLLC_REPOSITORY" lit filecheck
        env:
          PYLLC_REPOSITORY: ${{ vars.PYLLC_REPOSITORY }}
      - run: ./check
