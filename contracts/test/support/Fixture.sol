// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {FixbondEscrow} from "../../src/FixbondEscrow.sol";
import {Hold, Job, Outcome, State, Terms, Verdict} from "../../src/Job.sol";
import {OddToken} from "./OddToken.sol";
import {Signing} from "./Signing.sol";
import {VM} from "./Vm.sol";

/// @dev One deployment and one job's terms, with a step for each call as its rightful caller makes it.
abstract contract Fixture {
    uint256 internal constant KEY = 1;
    uint256 internal constant NEW_KEY = 2;
    uint256 internal constant REVIEWER_KEY = 3;
    uint256 internal constant STRANGER_KEY = 4;
    address internal constant CLIENT = address(0xC11E);
    address internal constant AGENT = address(0xA6E7);
    address internal constant ADMIN = address(0xAD31);
    address internal constant STRANGER = address(0x57A6);
    address internal constant BURN = address(0xdEaD);
    // No two sums of these are equal, so a credit shows exactly what it is made of.
    uint256 internal constant BOUNTY = 100e6;
    uint256 internal constant DEPOSIT = 10e6;
    uint256 internal constant BOND = 1e6;
    uint128 internal constant WEALTH = type(uint128).max;
    bytes32 internal constant PATCH = keccak256("patch");
    bytes32 internal constant RECEIPT = keccak256("receipt");
    bytes32 internal constant REASON = keccak256("reason");
    bytes32 internal constant OTHER = keccak256("other");

    FixbondEscrow internal escrow;
    OddToken internal token;
    Terms internal terms;

    function setUp() public virtual {
        VM.warp(1_800_000_000);
        token = OddToken(_create(VM.getCode("OddToken.sol")));
        escrow = _deploy(address(token), VM.addr(KEY), ADMIN);
        _enrich(CLIENT);
        _enrich(AGENT);
        _enrich(STRANGER);
        terms.task = keccak256("task");
        terms.client = CLIENT;
        terms.reviewer = VM.addr(REVIEWER_KEY);
        terms.token = address(token);
        (terms.bounty, terms.deposit, terms.bond) = (BOUNTY, DEPOSIT, BOND);
        terms.fundBy = uint64(_now() + 1 hours);
        (terms.claimWindow, terms.submitWindow, terms.verdictWindow) = (2 days, 3 days, 5 days);
        (terms.disputeWindow, terms.reviewWindow) = (7 days, 11 days);
    }

    /// @dev `new` would compile the escrow into every test contract, which takes the compiler far longer.
    function _deploy(address token_, address key, address admin) internal returns (FixbondEscrow) {
        return FixbondEscrow(_create(bytes.concat(VM.getCode("FixbondEscrow.sol"), abi.encode(token_, key, admin))));
    }

    function _create(bytes memory code) internal returns (address made) {
        assembly {
            made := create(0, add(code, 32), mload(code))
            if iszero(made) {
                returndatacopy(0, 0, returndatasize())
                revert(0, returndatasize())
            }
        }
    }

    function _enrich(address account) internal {
        token.mint(account, WEALTH);
        VM.prank(account);
        token.approve(address(escrow), type(uint256).max);
    }

    function _fund() internal {
        _fundSignedBy(KEY);
    }

    function _fundSignedBy(uint256 key) internal {
        bytes memory signature = Signing.sign(key, _id());
        VM.prank(terms.client);
        escrow.fund(terms, signature);
    }

    function _cancel() internal {
        VM.prank(CLIENT);
        escrow.cancel(terms);
    }

    function _claim(address agent) internal {
        VM.prank(agent);
        escrow.claim(terms, new bytes32[](0));
    }

    function _submit() internal {
        VM.prank(AGENT);
        escrow.submit(terms, PATCH);
    }

    function _post(Verdict verdict, uint256 key) internal {
        escrow.postVerdict(terms, verdict, RECEIPT, Signing.sign(key, _verdictDigest(verdict)));
    }

    function _dispute(address party) internal {
        VM.prank(party);
        escrow.dispute(terms);
    }

    function _freeze(uint256 key) internal {
        escrow.freeze(terms, Signing.sign(key, Signing.ofFreeze(address(escrow), _id(), RECEIPT)));
    }

    function _decide(Outcome outcome) internal {
        escrow.decide(terms, outcome, REASON, Signing.sign(REVIEWER_KEY, _decisionDigest(outcome)));
    }

    function _settle() internal {
        escrow.settle(terms);
    }

    function _timeOut() internal {
        VM.warp(_job().deadline);
        _settle();
    }

    function _rotate(uint256 key) internal {
        address next = VM.addr(key);
        VM.prank(ADMIN);
        escrow.rotateKey(next);
    }

    function _revoke(uint256 key) internal {
        address revoked = VM.addr(key);
        VM.prank(ADMIN);
        escrow.revokeKey(revoked);
    }

    /// @dev Takes a new job to `state`, by way of a PASS that the client disputes and the reviewer confirms.
    function _reach(State state) internal {
        if (state >= State.Open) _fund();
        if (state >= State.Claimed) _claim(AGENT);
        if (state >= State.Submitted) _submit();
        if (state >= State.Judged) _post(Verdict.Pass, KEY);
        if (state >= State.Held) _dispute(CLIENT);
        if (state >= State.Settled) _decide(Outcome.Pay);
    }

    function _judged(Verdict verdict) internal {
        _reach(State.Submitted);
        _post(verdict, KEY);
    }

    function _expect(bytes4 selector, uint256 argument) internal {
        VM.expectRevert(abi.encodeWithSelector(selector, argument));
    }

    function _expect(bytes4 selector, address argument) internal {
        VM.expectRevert(abi.encodeWithSelector(selector, argument));
    }

    function _expectState(State state) internal {
        _expect(FixbondEscrow.EscrowWrongState.selector, uint256(state));
    }

    function _assertState(State state, uint256 deadline) internal view {
        VM.assertEq(uint256(_job().state), uint256(state), "state");
        VM.assertEq(_job().deadline, deadline, "deadline");
    }

    function _assertHeld(Hold hold, uint256 deadline) internal view {
        _assertState(State.Held, deadline);
        VM.assertEq(uint256(_job().hold), uint256(hold), "hold");
        _assertCredits(0, 0, 0);
    }

    function _assertSettled(Outcome outcome, uint256 client, uint256 agent, uint256 burnt) internal view {
        _assertState(State.Settled, 0);
        VM.assertEq(uint256(_job().outcome), uint256(outcome), "outcome");
        _assertCredits(client, agent, burnt);
        VM.assertEq(token.balanceOf(address(escrow)), client + agent + burnt, "balance");
    }

    function _assertCredits(uint256 client, uint256 agent, uint256 burnt) internal view {
        VM.assertEq(escrow.creditOf(CLIENT), client, "client's credit");
        VM.assertEq(escrow.creditOf(AGENT), agent, "agent's credit");
        VM.assertEq(escrow.creditOf(BURN), burnt, "burnt");
        VM.assertEq(escrow.creditOf(address(0)), 0, "nobody's credit");
    }

    function _verdictDigest(Verdict verdict) internal view returns (bytes32) {
        return Signing.ofVerdict(address(escrow), _id(), PATCH, AGENT, verdict, RECEIPT);
    }

    function _decisionDigest(Outcome outcome) internal view returns (bytes32) {
        return Signing.ofDecision(address(escrow), _id(), RECEIPT, outcome, REASON);
    }

    function _id() internal view returns (bytes32) {
        return Signing.ofTerms(address(escrow), terms);
    }

    function _job() internal view returns (Job memory) {
        return escrow.getJob(_id());
    }

    function _now() internal view returns (uint256) {
        return VM.getBlockTimestamp();
    }
}
