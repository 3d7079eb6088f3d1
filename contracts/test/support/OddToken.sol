// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {TestToken} from "../../src/TestToken.sol";

/// @dev Behaves as TestToken until a test turns on one of the habits of real tokens.
contract OddToken is TestToken {
    enum Habit {
        None,
        TakesFee,
        GivesBonus,
        ReturnsFalse,
        ReturnsNothing,
        RefusesZero
    }

    Habit public habit;
    address public blocked;
    bytes32 public callbackResult;
    address private _callbackTarget;
    bytes private _callback;

    error Refused();

    function setHabit(Habit habit_) external {
        habit = habit_;
    }

    function setBlocked(address account) external {
        blocked = account;
    }

    /// @dev Makes this call in the middle of the next transfer, and keeps the hash of what came back.
    function setCallback(address target, bytes calldata data) external {
        (_callbackTarget, _callback, callbackResult) = (target, data, 0);
    }

    function transfer(address to, uint256 amount) public override returns (bool) {
        return habit != Habit.ReturnsFalse && _answer(super.transfer(to, amount));
    }

    function transferFrom(address from, address to, uint256 amount) public override returns (bool) {
        return habit != Habit.ReturnsFalse && _answer(super.transferFrom(from, to, amount));
    }

    function _update(address from, address to, uint256 amount) internal override {
        if (to == blocked || (amount == 0 && habit == Habit.RefusesZero)) revert Refused();
        super._update(from, to, amount);
        if (habit == Habit.TakesFee) super._update(to, address(0), 1);
        if (habit == Habit.GivesBonus) super._update(address(0), to, 1);
        address target = _callbackTarget;
        if (target == address(0)) return;
        _callbackTarget = address(0);
        (, bytes memory result) = target.call(_callback);
        callbackResult = keccak256(result);
    }

    function _answer(bool result) private view returns (bool) {
        if (habit != Habit.ReturnsNothing) return result;
        assembly {
            return(0, 0)
        }
    }
}
