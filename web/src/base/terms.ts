// What the page's terms mean. A numeric column whose title is here explains itself.

const POP = "POP calls 80% and more acceptable.";

const MEANINGS = new Map(
  Object.entries({
    // Call trees
    inclusive: "The region's value together with that of all that it calls.",
    exclusive: "The region's own value, without that of the regions that it calls.",
    share: "The part of the whole that this row accounts for.",
    "min of ranks": "The value on the rank that has least of it.",
    "max of ranks": "The value on the rank that has most of it.",
    "max / mean":
      "The largest value of a rank over the mean of all ranks. 1 is perfect balance; at 2, one rank takes twice as long as the mean one.",
    "max / mean of threads":
      "The largest value of a thread over the mean of its rank's threads. 1 is perfect balance.",
    ratio: "The new value over the old one.",

    // Scaling
    ideal: "What the value would be if it scaled perfectly from the first point.",
    "standard deviation": "Among the repeated runs of this point.",
    speedup: "How many times faster it is than at the first point.",
    "scaled speedup": "How many times more work it does in a second than at the first point.",
    efficiency: "The ideal time over the measured one. 100% is perfect scaling.",
    "efficiency lost":
      "The region's time beyond its ideal, over the whole run's time. These add up to what the run's efficiency lacks of 100%.",
    "share of the loss":
      "The region's part of the efficiency that the whole run has lost. A region that gains has a negative share, so another's can pass 100%.",

    // Models
    forecast: "The value that the region's model gives at the target.",
    RSS: "The residual sum of squares: how far the formula is from the measurements. 0 is an exact fit.",
    "adj. R²":
      "How much of the measurements' variation the formula explains, less a penalty for each term. 1 is all of it; 0 or less is no better than a constant.",

    // Waits
    "late sender": "A receive waits, because the matching send has not begun.",
    "late receiver": "A blocking send waits, because the matching receive has not been posted.",
    "wait at a barrier": "A rank waits in a barrier for the last one to enter it.",
    "wait in an all-to-all":
      "A rank waits for the last one to enter a collective in which all need all, such as MPI_Allreduce or MPI_Alltoall.",
    "late broadcast": "A rank waits in a broadcast or a scatter, because the root has not entered.",
    "early reduce": "The root waits in a reduce or a gather, because no other rank has entered.",
    "late contribution": "The root of a reduce or a gather waits for the last rank to enter.",
    "early scan": "A rank waits in a scan for the last of the lower ranks.",
    "wait at create":
      "A rank waits for the last one to enter the call that makes a communicator or a window.",
    "wait at fence": "A rank waits in MPI_Win_fence for the last one to enter it.",
    "wait at free": "A rank waits in MPI_Win_free for the last one to enter it.",
    "late post": "A rank waits to access a window, because its target has not called MPI_Win_post.",
    "early wait":
      "A target waits in MPI_Win_wait, because an origin has not called MPI_Win_complete.",
    "lock contention": "A rank waits for the lock of a window, which another one holds.",
    "wait at thread barrier": "A thread waits in a barrier for the last one of its team.",
    "wait for lock": "A thread waits for a lock or a critical section, which another one holds.",
    "idle thread":
      "A worker thread has nothing to do, because the main thread is outside of any parallel region.",

    // POP's efficiencies
    "parallel efficiency": `The share of the time in which the mean rank does useful work. It is load balance times communication efficiency. ${POP}`,
    "load balance": `The mean rank's useful work over the busiest rank's. ${POP}`,
    "communication efficiency": `The share of the time in which the busiest rank does useful work. It is serialisation times transfer. ${POP}`,
    serialisation: `The communication efficiency that an infinitely fast network would give. What it lacks is ranks waiting for each other. ${POP}`,
    transfer: `The run's time on an infinitely fast network, over its real time. What it lacks is moving data. ${POP}`,
  }),
);

export function meaningOf(name: string): string | undefined {
  return MEANINGS.get(name.replace(/ \[.*\]$/, ""));
}
