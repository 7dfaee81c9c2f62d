/** The kernel counts units of work, so a work limit stops a search at the same point on every machine. */
export const WORK_PER_SECOND = 1.5e10;

/** A limit on kernel work and on wall-clock time. Work charged to a budget is also charged to its ancestors. */
export class WorkBudget {
  spentWork = 0;
  /** The `Date.now()` value at which searches stop. */
  readonly deadline: number;
  private readonly maxWork: number;
  private readonly parent: WorkBudget | undefined;

  constructor(maxWork = Infinity, deadline = Infinity, parent?: WorkBudget) {
    this.maxWork = maxWork;
    this.deadline = deadline;
    this.parent = parent;
  }

  get remainingWork(): number {
    return Math.min(this.maxWork - this.spentWork, this.parent?.remainingWork ?? Infinity);
  }

  get isPastDeadline(): boolean {
    return Date.now() >= this.deadline;
  }

  chargeWork(work: number): void {
    this.spentWork += work;
    this.parent?.chargeWork(work);
  }

  /** Creates a budget within this one, with at most `maxWork` and with `timeFraction` of the remaining time. */
  createChild(maxWork: number, timeFraction = 1): WorkBudget {
    const now = Date.now();
    return new WorkBudget(maxWork, Math.min(this.deadline, now + timeFraction * (this.deadline - now)), this);
  }
}
