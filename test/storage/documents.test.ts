import fc from "fast-check";
import { expect, test } from "vitest";
import { DocumentType, isId, keySegment, listPage, newId } from "../../shared/platform/storage/documents.ts";
import { MemoryStore } from "../../shared/platform/storage/memory-store.ts";
import { checkKey } from "../../shared/platform/storage/object-store.ts";

test("a document of another kind or version is refused", async () => {
  const store = new MemoryStore();
  await new DocumentType("note", 2).write(store, "key", { a: 1 });
  expect(await new DocumentType("note", 2).create(store, "key", { a: 2 })).toEqual({ a: 1 });
  await expect(new DocumentType("note", 1).read(store, "key")).rejects.toThrow("has the format note/2");
});

test("any text makes one safe key part, which differs even where case is ignored", () => {
  const awkward = fc.constantFrom("", ".", "..", "a/b", "a_b", "DAX", "dax", "\ud800", "\ud801", "x".repeat(5000));
  const texts = fc.oneof(awkward, fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(texts, texts, (a, b) => {
      expect(checkKey(keySegment(a))).not.toContain("/");
      expect(keySegment(a).toLowerCase() === keySegment(b).toLowerCase()).toBe(a === b);
    }),
    { numRuns: 500 },
  );
});

test("ids page newest first, even within a millisecond", async () => {
  const store = new MemoryStore();
  const ids = [0, 35, 36, 1.8e12, 1.8e12 + 0.25, 1.8e12 + 0.5, 1.8e12 + 0.5, 4e12].map((time) => newId("job", time));
  for (const id of ids) await store.put(`jobs/${id}`, new Uint8Array());
  const page = (cursor) => listPage(store, "jobs/", { limit: 4, cursor }, async (id) => id);
  const first = await page();
  expect(first.data).toEqual(ids.slice(4).reverse());
  expect(await page(first.nextCursor)).toEqual({ data: ids.slice(0, 4).reverse() });
  expect(ids.every((id) => isId("job", id) && !isId("cal", id))).toBe(true);
});

test("a derived id depends only on its time and text", () => {
  expect(newId("cal", 5, "a")).toBe(newId("cal", 5, "a"));
  expect(newId("cal", 5, "a")).not.toBe(newId("cal", 5, "b"));
});
