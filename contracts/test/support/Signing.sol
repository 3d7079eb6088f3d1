// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Outcome, Terms, Verdict} from "../../src/Job.sol";
import {VM} from "./Vm.sol";

/// @dev EIP-712 written out a second time, so that the tests do not trust the contract's own hashing.
library Signing {
    function sign(uint256 key, bytes32 digest) internal pure returns (bytes memory) {
        (uint8 v, bytes32 r, bytes32 s) = VM.sign(key, digest);
        return abi.encodePacked(r, s, v);
    }

    function ofTerms(address escrow, Terms memory t) internal view returns (bytes32) {
        bytes32 typeHash = keccak256(
            "Terms(bytes32 salt,bytes32 task,address client,address reviewer,bytes32 invited,address token,"
            "uint256 bounty,uint256 deposit,uint256 bond,uint64 fundBy,uint32 claimWindow,uint32 submitWindow,"
            "uint32 verdictWindow,uint32 disputeWindow,uint32 reviewWindow,uint8 isolation)"
        );
        bytes memory parties = abi.encode(typeHash, t.salt, t.task, t.client, t.reviewer, t.invited);
        bytes memory money = abi.encode(t.token, t.bounty, t.deposit, t.bond, t.fundBy);
        bytes memory windows =
            abi.encode(t.claimWindow, t.submitWindow, t.verdictWindow, t.disputeWindow, t.reviewWindow);
        return _digest(escrow, bytes.concat(parties, money, windows, abi.encode(t.isolation)));
    }

    function ofVerdict(address escrow, bytes32 job, bytes32 patch, address payee, Verdict verdict, bytes32 receipt)
        internal
        view
        returns (bytes32)
    {
        bytes32 typeHash = keccak256("Verdict(bytes32 job,bytes32 patch,address payee,uint8 verdict,bytes32 receipt)");
        return _digest(escrow, abi.encode(typeHash, job, patch, payee, verdict, receipt));
    }

    function ofFreeze(address escrow, bytes32 job, bytes32 receipt) internal view returns (bytes32) {
        return _digest(escrow, abi.encode(keccak256("Freeze(bytes32 job,bytes32 receipt)"), job, receipt));
    }

    function ofDecision(address escrow, bytes32 job, bytes32 receipt, Outcome outcome, bytes32 reason)
        internal
        view
        returns (bytes32)
    {
        bytes32 typeHash = keccak256("Decision(bytes32 job,bytes32 receipt,uint8 outcome,bytes32 reason)");
        return _digest(escrow, abi.encode(typeHash, job, receipt, outcome, reason));
    }

    function _digest(address escrow, bytes memory message) private view returns (bytes32) {
        bytes32 typeHash =
            keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        bytes32 domain = keccak256(abi.encode(typeHash, keccak256("fixbond"), keccak256("1"), VM.getChainId(), escrow));
        return keccak256(abi.encodePacked(hex"1901", domain, keccak256(message)));
    }
}
