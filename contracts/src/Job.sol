// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

/// @notice What the service signs and the client funds. Their EIP-712 digest is the job's id.
/// @dev The contract does not store them: every call brings them along, and the id proves that they are unchanged.
struct Terms {
    bytes32 salt;
    bytes32 task;
    address client;
    address reviewer;
    /// Zero for a public job, or the Merkle root of the agents who may claim it.
    bytes32 invited;
    address token;
    uint256 bounty;
    uint256 deposit;
    uint256 bond;
    uint64 fundBy;
    /// Seconds that the job may stay Open, Claimed, Submitted, Judged and Held, in that order.
    uint32 claimWindow;
    uint32 submitWindow;
    uint32 verdictWindow;
    uint32 disputeWindow;
    uint32 reviewWindow;
    /// The weakest sandbox in which the patch may run. The contract only binds it: a verdict's receipt shows what ran.
    Isolation isolation;
}

/// @notice From the weakest to the strongest.
enum Isolation {
    Bubblewrap,
    Container,
    Microvm
}

enum State {
    None,
    Open,
    Claimed,
    Submitted,
    Judged,
    Held,
    Settled
}

enum Verdict {
    None,
    Pass,
    Fail,
    Inconclusive
}

/// @notice Why a job went to its reviewer.
enum Hold {
    None,
    Inconclusive,
    Dispute,
    Freeze,
    /// The verdict's key has been revoked, or is not the one that signed the terms.
    UntrustedKey
}

/// @notice Where the money went. A job that nobody claimed ends in Unwind.
enum Outcome {
    None,
    Pay,
    Refund,
    Unwind
}

/// @notice All that the contract remembers of a job. Settling keeps every field but the deadline.
struct Job {
    State state;
    /// When the present state ends. Actions need `now < deadline`, and the time-out `now >= deadline`.
    uint48 deadline;
    address agent;
    Verdict verdict;
    Hold hold;
    /// Whether a party disputed, and so paid the bond. A later freeze changes `hold` but not this.
    bool disputed;
    Outcome outcome;
    /// The settlement key that signed the terms.
    address key;
    bytes32 patch;
    bytes32 receipt;
}

/// @notice A Job as it is stored. Naming the key by its serial fits all but the two digests in one slot.
struct Record {
    State state;
    uint40 deadline;
    address agent;
    Verdict verdict;
    Hold hold;
    bool disputed;
    Outcome outcome;
    uint16 keySerial;
    bytes32 patch;
    bytes32 receipt;
}
