// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

contract Clamp {
    function clamp(uint256 value) external pure returns (uint256) {
        if (value > 9) return 9;
        return value;
    }
}
