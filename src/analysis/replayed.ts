/** A breakdown repeats one run of each group, for at most this many. */
export const MAX_EXPLAINED_GROUPS = 12;
