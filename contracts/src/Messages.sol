// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Outcome, Record, Terms, Verdict} from "./Job.sol";

/// @title The EIP-712 struct hashes of the four signed messages
/// @notice The patch, payee and receipt come from the job's record, so a signature over any others does not match.
library Messages {
    bytes32 private constant _TERMS = keccak256(
        "Terms(bytes32 salt,bytes32 task,address client,address reviewer,bytes32 invited,address token,"
        "uint256 bounty,uint256 deposit,uint256 bond,uint64 fundBy,uint32 claimWindow,uint32 submitWindow,"
        "uint32 verdictWindow,uint32 disputeWindow,uint32 reviewWindow,uint8 isolation)"
    );
    bytes32 private constant _VERDICT =
        keccak256("Verdict(bytes32 job,bytes32 patch,address payee,uint8 verdict,bytes32 receipt)");
    bytes32 private constant _FREEZE = keccak256("Freeze(bytes32 job,bytes32 receipt)");
    bytes32 private constant _DECISION =
        keccak256("Decision(bytes32 job,bytes32 receipt,uint8 outcome,bytes32 reason)");

    /// @dev Every field of Terms is one word, so its ABI encoding is also its EIP-712 encoding.
    function hashTerms(Terms calldata terms) internal pure returns (bytes32) {
        return keccak256(abi.encode(_TERMS, terms));
    }

    function hashVerdict(bytes32 id, Record storage job, Verdict verdict, bytes32 receipt)
        internal
        view
        returns (bytes32)
    {
        return keccak256(abi.encode(_VERDICT, id, job.patch, job.agent, verdict, receipt));
    }

    function hashFreeze(bytes32 id, Record storage job) internal view returns (bytes32) {
        return keccak256(abi.encode(_FREEZE, id, job.receipt));
    }

    function hashDecision(bytes32 id, Record storage job, Outcome outcome, bytes32 reason)
        internal
        view
        returns (bytes32)
    {
        return keccak256(abi.encode(_DECISION, id, job.receipt, outcome, reason));
    }
}
