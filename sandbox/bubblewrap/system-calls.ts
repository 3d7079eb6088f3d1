/** By Node's name for each: its column in the table below, and its AUDIT_ARCH value. */
export const ARCHITECTURES = {
  x64: { column: 0, abi: 0xc000_003e },
  arm64: { column: 1, abi: 0xc000_00b7 },
} as const;

export type Architecture = keyof typeof ARCHITECTURES;

/** Numbers on x86-64 and AArch64. Null where the call does not exist. */
export const SYSTEM_CALLS = {
  refused: {
    // Namespaces and mounts
    unshare: [272, 97],
    setns: [308, 268],
    mount: [165, 40],
    umount2: [166, 39],
    pivot_root: [155, 41],
    chroot: [161, 51],
    name_to_handle_at: [303, 264],
    open_by_handle_at: [304, 265],
    // Other processes' memory
    ptrace: [101, 117],
    process_vm_readv: [310, 270],
    process_vm_writev: [311, 271],
    kcmp: [312, 272],
    move_pages: [279, 239],
    migrate_pages: [256, 238],
    // Kernel interfaces that tests do not need and exploits do
    bpf: [321, 280],
    perf_event_open: [298, 241],
    userfaultfd: [323, 282],
    add_key: [248, 217],
    request_key: [249, 218],
    keyctl: [250, 219],
    fanotify_init: [300, 262],
    io_setup: [206, 0],
    vmsplice: [278, 75],
    personality: [135, 92],
    modify_ldt: [154, null],
    uselib: [134, null],
    // The machine as a whole
    init_module: [175, 105],
    finit_module: [313, 273],
    delete_module: [176, 106],
    kexec_load: [246, 104],
    kexec_file_load: [320, 294],
    reboot: [169, 142],
    swapon: [167, 224],
    swapoff: [168, 225],
    syslog: [103, 116],
    acct: [163, 89],
    quotactl: [179, 60],
    settimeofday: [164, 170],
    clock_settime: [227, 112],
    iopl: [172, null],
    ioperm: [173, null],
  },
  unmappedMemory: {
    memfd_create: [319, 279],
    shmget: [29, 194],
    msgget: [68, 186],
    semget: [64, 190],
  },
  clone: { clone: [56, 220] },
  limits: { prlimit64: [302, 261] },
  sockets: { socket: [41, 198], socketpair: [53, 199] },
} as const;

/** From here on every architecture has the same numbers. io_uring, clone3 and the new mount calls are among them. */
export const FIRST_SHARED_CALL = 424;

/** The only ones of those that are allowed, so that whatever a later kernel adds starts out refused. */
export const RECENT_CALLS = {
  pidfd_send_signal: 424,
  pidfd_open: 434,
  close_range: 436,
  faccessat2: 439,
  epoll_pwait2: 441,
} as const;
