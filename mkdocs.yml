# Lessons, exercises and the navigation are generated: see site/about/site.md.
site_name: LangChain tools
site_description: A course on giving language models tools with LangChain, with exercises graded in the page.
site_url: !ENV COURSE_SITE_URL
docs_dir: site
site_dir: _build
exclude_docs: |
  /npm/
  /overrides/
hooks: [src/toolcourse/site/hook.py]
watch: [chapters, solutions, tests/exercises]

validation:
  anchors: warn
  unrecognized_links: warn

theme:
  name: material
  custom_dir: site/overrides
  font: false
  favicon: assets/favicon.svg
  icon:
    logo: material/train-variant
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.prune
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light}

extra:
  generator: false
  # Links to source files go here. With no address they are shown as plain text.
  source_url: !ENV [COURSE_SOURCE_URL, ""]
extra_css: [assets/theme.css, assets/lesson.css, assets/course.css, assets/workshop.css, assets/search.css, assets/fit.css]
extra_javascript:
  - {path: assets/js/main.js, type: module}

plugins: [search]

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.highlight: {line_spans: line}
  - pymdownx.quotes: {callouts: true}
  - pymdownx.superfences:
      custom_fences:
        # Under the class `mermaid`, Material would fetch the library from another host.
        - name: mermaid
          class: diagram
          format: !!python/name:pymdownx.superfences.fence_code_format
