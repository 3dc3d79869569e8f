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
    forecast: "The region's likeliest value at the target.",
    RSS: "The residual sum of squares: how far the formula is from the measurements. 0 is an exact fit.",
    "adj. R²":
      "How much of the measurements' variation the formula explains, less a penalty for each term. 1 is all of it; 0 or less is no better than a constant.",

    // A sampled run's activities
    computing: "The time in the program's functions and its libraries', with their system calls.",
    MPI: "The time in MPI's functions, whether they move data or wait for other ranks.",
    "waiting for threads":
      "The time in OpenMP's barriers and locks, and in joins, condition variables and semaphores.",
    "I/O": "The time in calls on files, MPI's included, and in writing to pipes and terminals.",
    sleeping: "The time in sleeps and polls, and waiting for input or for another process.",
    "not running":
      "The rest of the time off the core: other work had it, or the thread waited for a mutex or for paging.",
    "launching and ending":
      "The time of mpirun and the loader, before and after the program's own.",

    // Waits
    "late sender": "A receive waits, because the matching send has not begun.",
    "late receiver": "A blocking send waits, because the matching receive has not been posted.",
    "late progress":
      "A large message does not move until the partner enters the call that completes it, or the collective.",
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
    "wait at finalize": "A rank waits in MPI_Finalize for the last one to enter it.",
    "late post": "A rank waits to access a window, because its target has not called MPI_Win_post.",
    "early wait":
      "A target waits in MPI_Win_wait, because an origin has not called MPI_Win_complete.",
    "lock contention": "A rank waits for the lock of a window, which another one holds.",
    "wait at thread barrier": "A thread waits in a barrier for the last one of its team.",
    "wait for lock": "A thread waits for a lock or a critical section, which another one holds.",
    "idle thread":
      "A worker thread has nothing to do, because the main thread is outside of any parallel region.",

    // An assessment's evidence
    "Scalar peak of a core":
      "The most floating-point operations that one core does in a second without vector instructions.",
    "Triad's bandwidth":
      "The bytes that the memory delivers in a second to the loop a[i] = b[i] + s · c[i], on as many cores as the run had. It stands for the most that any code gets.",
    "Traffic against the triad":
      "The run's memory traffic over the triad's. Near 100%, the memory sets the speed.",
    Intensity:
      "The operations for each byte of memory traffic. It decides which roof of the roofline applies.",
    "Serial time": "The time on one core, against which the efficiencies are taken.",
    "Most cores with a green efficiency":
      "The method's p80. The efficiency on p cores is the serial time over p times the time there.",
    "Most cores with an amber one": "The method's p60.",
    "Serial share, by Amdahl's law":
      "The part of the work that would have to stay on one core to explain the time on the most cores.",
    "Weighted operations":
      "One in double precision counts twice, one in half precision half, and a fused multiply-add as two.",
    "Time with a kernel running":
      "The driver's utilisation. It says nothing of how well a kernel uses the GPU, so it is not scored.",
    "Metadata, per rank":
      "The time of opening, closing and looking up files, which the score leaves out.",
    "Score if all ranks and layers are added":
      "The score by the letter of the method's workbook, which falls below 0 for large jobs.",

    // POP's efficiencies
    "parallel efficiency": `The share of the time in which the mean rank does useful work. It is load balance times communication efficiency. ${POP}`,
    "load balance": `The mean rank's useful work over the busiest rank's. ${POP}`,
    "communication efficiency": `The share of the time in which the busiest rank does useful work. It is serialisation times transfer. ${POP}`,
    serialisation: `The communication efficiency that an infinitely fast network would give. What it lacks is ranks waiting for each other. ${POP}`,
    transfer: `The run's time on an infinitely fast network, over its real time. What it lacks is moving data. ${POP}`,
  }),
);

export function meaningOf(name: string): string | undefined {
  const bare = name.replace(/ \[.*\]$|( there)? \(POP\)$/, "");
  return (
    MEANINGS.get(bare) ?? (name.endsWith("(POP)") ? MEANINGS.get(bare.toLowerCase()) : undefined)
  );
}
