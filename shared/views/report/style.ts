export const STYLE = `
:root { color-scheme: light; font: 14px/1.45 system-ui, sans-serif; color: #18212f; background: #f3f5f8; }
* { box-sizing: border-box; }
body { max-width: 1320px; margin: 0 auto; padding: 24px; display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); grid-auto-flow: dense; gap: 16px; overflow-wrap: anywhere; }
header, footer, .full { grid-column: 1 / -1; }
header { padding: 24px 28px; border-radius: 12px; background: #14213a; color: #fff; }
h1 { margin: 0; font-size: 28px; }
h1 span { margin-left: 6px; font-weight: 400; color: #8fb5ff; }
header p, dt { margin: 0; color: #aab6cb; }
dl { display: flex; flex-wrap: wrap; gap: 12px 56px; margin: 18px 0 0; }
dl div { display: flex; flex-direction: column-reverse; }
dd { margin: 0; font-size: 24px; font-weight: 600; }
section { padding: 18px 22px; border: 1px solid #e1e5ec; border-radius: 12px; background: #fff; }
h2 { margin: 0; font-size: 16px; }
.caption, footer { margin: 2px 0 12px; color: #5b6675; }
.after { margin: 10px 10px 0; }
.warnings { border-color: #efd08a; background: #fffaee; }
ul { margin: 6px 0 0; padding: 0; list-style: none; }
.warnings li { margin-top: 4px; }
code { font: 12px ui-monospace, monospace; }
.warnings code { padding: 2px 6px; border-radius: 4px; background: #f8e6b8; }
code.expression { display: block; margin: 8px 0 0; padding: 10px 14px; border-radius: 8px; background: #f0f3f8; font-size: 15px; }
.chips { display: flex; flex-wrap: wrap; gap: 6px; }
.chips li { padding: 3px 10px; border-radius: 6px; background: #f0f3f8; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 7px 10px; border-bottom: 1px solid #eceff4; text-align: left; }
th { font-size: 12px; font-weight: 500; color: #5b6675; }
td:first-child { font-weight: 600; white-space: nowrap; }
.figures :is(th, td):not(:first-child) { text-align: right; white-space: nowrap; }
tbody tr:hover { background: #f6f8fb; }
.chart { height: 360px; }
.half .chart { height: 240px; }
.multiples { display: grid; grid-template-columns: repeat(auto-fit, minmax(270px, 1fr)); gap: 18px 22px; }
.pairs { grid-template-columns: repeat(auto-fill, minmax(min(570px, 100%), 1fr)); }
.multiples .chart { height: 190px; }
figure { min-width: 0; margin: 0; break-inside: avoid; }
figcaption { display: flex; justify-content: space-between; font-size: 13px; }
figcaption span { color: #5b6675; }
@media (max-width: 800px) { body { padding: 10px; } .half { grid-column: 1 / -1; } }
@media print { :root { background: none; print-color-adjust: exact; } }
`;
