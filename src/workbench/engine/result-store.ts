import type { Result } from '../../io/report/result.js';

/** Each opened result can take much memory, so Back restores only this many. */
const MAX_OPENED_RESULTS = 3;

/** Identifies one state of a result. */
export interface ResultVersion {
  /** Counts the results that were opened. */
  resultId: number;
  /** Counts the changes to the compared sets of that result. */
  version: number;
}

/** The current result of a worker, and the earlier ones that Back and Forward can restore. */
export class ResultStore {
  private readonly versionsById = new Map<number, Result[]>();
  private lastResultId = 0;
  selected: ResultVersion = { resultId: 0, version: 0 };

  get current(): Result | undefined {
    return this.versionsById.get(this.selected.resultId)?.[this.selected.version];
  }

  /** The results with a lower id have been discarded. */
  get minResultId(): number {
    return this.lastResultId - MAX_OPENED_RESULTS + 1;
  }

  openResult(result: Result): void {
    this.selected = { resultId: ++this.lastResultId, version: 0 };
    this.versionsById.set(this.lastResultId, [result]);
    this.versionsById.delete(this.minResultId - 1);
  }

  /** Selects `result` as a new version of the current result. */
  addVersion(result: Result): void {
    const { resultId } = this.selected;
    this.selected = { resultId, version: (this.versionsById.get(resultId) as Result[]).push(result) - 1 };
  }
}
