// SPDX-License-Identifier: UNLICENSED
pragma solidity ^0.8.28;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// @title A six-decimal token for local chains and test networks
/// @notice Anyone can mint it, so it is worth nothing.
contract TestToken is ERC20 {
    constructor() ERC20("fixbond test token", "TEST") {}

    /// @notice Gives `to` new tokens. The amount is narrow so that nobody can use up the supply on a shared network.
    function mint(address to, uint128 amount) external {
        _mint(to, amount);
    }

    /// @inheritdoc ERC20
    function decimals() public pure override returns (uint8) {
        return 6;
    }
}
