export const STORAGE_WARNINGS = {
  "damaged-object": "A stored object is damaged. Its bytes are kept, and the rest is served.",
  "newer-format": "A stored object was written by a later version, and is left out.",
};
