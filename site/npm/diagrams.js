// Mermaid, for assets/js/diagrams.js.

export { default } from "mermaid";
