// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {Clamp} from "../src/Clamp.sol";

contract ClampTest {
    function test_above() external {
        require(new Clamp().clamp(10) == 9);
    }

    function test_below() external {
        require(new Clamp().clamp(1) == 1);
    }
}
