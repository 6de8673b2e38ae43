import { onKey } from "./keys.js";

onKey((key) => key === "Enter" && document.querySelector("[data-enter]").click());
