// Work in a worker, which new work replaces at once.

/**
 * @template Request, Result
 */
export class Job {
  #start;
  /** @type {Worker | undefined} */
  #worker;
  #isBusy = false;

  /** @param {new () => Worker} start a worker that calls `serve` */
  constructor(start) {
    this.#start = start;
  }

  /** Only ending a worker interrupts it. An idle one lives on, with what it has read. */
  stop() {
    if (!this.#isBusy) return;
    this.#worker?.terminate();
    [this.#worker, this.#isBusy] = [undefined, false];
  }

  /**
   * The promise never settles if the work is stopped, so nothing stale follows from it.
   * @param {Request} request
   * @param {(share: number) => void} [onProgress]
   * @returns {Promise<Result>}
   */
  run(request, onProgress) {
    this.stop();
    const worker = (this.#worker ??= new this.#start());
    this.#isBusy = true;
    worker.postMessage(request);
    return new Promise((resolve, reject) => {
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.onmessage = ({ data }) => {
        if (worker !== this.#worker) return;
        if ("share" in data) return onProgress?.(data.share);
        this.#isBusy = false;
        if ("failure" in data) reject(Object.assign(new Error(), data.failure));
        else resolve(data.result);
      };
    });
  }
}

/**
 * The worker's side.
 * @param {(request: any, onProgress: (share: number) => void) => unknown} answer
 */
export function serve(answer) {
  addEventListener("message", async ({ data }) => {
    try {
      postMessage({ result: await answer(data, (share) => postMessage({ share })) });
    } catch (error) {
      postMessage({ failure: failureOf(error) });
    }
  });
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * An error as data, with the `answers` that would settle it.
 * @typedef {{message: string, answers: Partial<import("./choices.js").Wishes>[]}} Failure
 */

/** @type {(error: any) => Failure} */
export const failureOf = (error) => ({ message: messageOf(error), answers: error?.answers ?? [] });
