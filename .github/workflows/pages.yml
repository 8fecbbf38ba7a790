# Publishes the whole site. In the repository's settings, set the source of Pages to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/configure-pages@v5
        id: pages
      - run: pip install -r requirements.txt
      - run: course author site
        env:
          COURSE_SITE_URL: ${{ steps.pages.outputs.base_url }}/
          COURSE_SOURCE_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.sha }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _build

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v4
        id: deployment
