// What page.py tells the scripts.
export const { examples, relations, abbreviations, maxUploadBytes } = JSON.parse(
  document.querySelector("#ssag").dataset.settings,
);
