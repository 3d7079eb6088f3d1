// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Handler} from "./support/Handler.sol";
import {VM} from "./support/Vm.sol";

contract InvariantsTest {
    struct FuzzSelector {
        address addr;
        bytes4[] selectors;
    }

    Handler private _handler;

    function setUp() external {
        _handler = new Handler();
    }

    function invariant_theBalanceIsAllThatIsOwed() external view {
        VM.assertEq(_handler.balance(), _handler.owed(), "balance");
    }

    function invariant_aJobSettlesOnceAndPaysOutWhatCameIn() external view {
        VM.assertEq(_handler.jobsSettledWrongly(), 0, "jobs");
    }

    function invariant_nothingIsPaidBeforeTheWindowEndsOrWhileHeld() external view {
        VM.assertEq(_handler.earlyPayments(), 0, "payments");
    }

    function invariant_onlyTheReviewerOrAPassByTheJobsUnrevokedKeyPays() external view {
        VM.assertEq(_handler.unearnedPayments(), 0, "payments");
    }

    function invariant_timeAndAStrangerReleaseAllFunds() external {
        uint256 snapshot = VM.snapshotState();
        _handler.releaseEverything();
        VM.assertEq(_handler.balance(), 0, "left behind");
        VM.revertToState(snapshot);
    }

    function targetContracts() external view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(_handler);
    }

    function targetSelectors() external view returns (FuzzSelector[] memory targets) {
        targets = new FuzzSelector[](1);
        targets[0] = FuzzSelector(address(_handler), new bytes4[](1));
        targets[0].selectors[0] = Handler.act.selector;
    }
}
