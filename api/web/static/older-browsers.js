// What the other scripts use, and Safari 15 or the browser in a streaming program lacks.
"use strict";

AbortSignal.timeout ??= (milliseconds) => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
};
