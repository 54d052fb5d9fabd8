// A discovery's figures as text, on the page and in the terminal alike.
import type { Discovery } from "../../features/discoveries/schemas.ts";
import { count, figure, percent, type TextTable } from "../format.ts";

/** A network's expression runs to pages, and the JSON has it whole. */
const SHOWN_CHARACTERS = 400;

export function shortened(expression: string, length = SHOWN_CHARACTERS): string {
  return expression.length > length ? `${expression.slice(0, length - 1)}…` : expression;
}

/** The rule of each output, as in "position = sign(a)". */
export function ruleLines({ expressions, objective }: Discovery): string[] {
  const limits = objective.kind === "trading" ? ", held between -1 and 1" : "";
  return Object.entries(expressions).map(([output, expression]) => `${output} = ${shortened(expression)}${limits}`);
}

export function pointText(point: Record<string, number>): string {
  return Object.entries(point)
    .map(([name, value]) => `${name} = ${figure(value, 6)}`)
    .join(", ");
}

export function measureTable({ training, sealed, baseline }: Discovery): TextTable {
  return {
    head: ["Measure", "Training", "Sealed", "Baseline, sealed"],
    rows: Object.keys(sealed).map((name) => [
      name,
      ...[training, sealed, baseline].map((measures) => figure(measures[name], 4)),
    ]),
  };
}

export function frontTable({ front, scoreName }: Discovery, length: number): TextTable {
  return {
    head: ["Size", `Searched ${scoreName}`, `Validation ${scoreName}`, "Rule"],
    textColumns: [3],
    rows: front.map(({ size, score, validationScore, point, expressions, isChosen }) => [
      `${size}${isChosen ? " (chosen)" : ""}`,
      figure(score, 5),
      figure(validationScore, 5),
      shortened(point ? pointText(point) : Object.values(expressions).join("; "), length),
    ]),
  };
}

export function foldTable({ folds, scoreName }: Discovery): TextTable {
  return {
    head: ["Rows", scoreName, "Baseline"],
    rows: folds.map(({ from, to, score, baselineScore }) => [
      `${count(from)} to ${count(to - 1)}`,
      figure(score, 4),
      figure(baselineScore, 4),
    ]),
  };
}

export function inputLine({ inputs, droppedInputs }: Discovery): string {
  const used = inputs.map(({ name, importance }) => `${name} ${percent(importance)}`).join(", ");
  const dropped = droppedInputs.length > 0 ? ` Dropped: ${droppedInputs.join(", ")}.` : "";
  return `Inputs that matter: ${used || "none"}.${dropped}`;
}
