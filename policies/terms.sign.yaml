# Signing a job's terms, without which the escrow takes no funds.
action: terms.sign
class: R4

facts:
  now: time
  jobState: state
  escrowChainId: int
  escrowContract: address
  escrowToken: address
  actorAddress: address
  roster: addresses
  taskScreening: screening
  taskBeliefs: tag
  taskOwner: name
  taskErased: bool
  taskWarnings: int
  taskApproved: bool
  actorActionsLastHour: int

rules:
  task_is_admitted: taskScreening in ["proven", "unproven"] && !taskErased
  task_is_not_refuted: taskBeliefs != "noise"
  # Nobody has shown that an unproven task can be solved, so the agent risks nothing on it.
  unproven_takes_no_deposit: taskScreening != "unproven" || parameters.deposit == 0
  warnings_are_approved: taskWarnings == 0 || taskApproved
  bounty_is_positive: parameters.bounty > 0
  bond_at_most_bounty: parameters.bond <= parameters.bounty
  reviewer_on_roster: parameters.reviewer in roster
  reviewer_is_third_party: >-
    parameters.reviewer != parameters.client && parameters.reviewer != "0x0000000000000000000000000000000000000000"
  client_asks_for_own: >-
    context.role == "operator" || (context.actor == taskOwner && actorAddress == parameters.client)
  for_this_escrow: >-
    parameters.chainId == escrowChainId && parameters.contract == escrowContract && parameters.token == escrowToken
  not_yet_funded: jobState == "none"
  fund_by_in_bounds: now < parameters.fundBy && parameters.fundBy <= now + 90 * 86400
  claim_window: parameters.claimWindow >= 1 && parameters.claimWindow <= 90 * 86400
  submit_window: parameters.submitWindow >= 1 && parameters.submitWindow <= 90 * 86400
  # An agent that does not submit in time forfeits its deposit.
  ten_minutes_to_submit_with_a_deposit: parameters.deposit == 0 || parameters.submitWindow >= 600
  verdict_window: parameters.verdictWindow >= 1 && parameters.verdictWindow <= 90 * 86400
  dispute_window: parameters.disputeWindow >= 1 && parameters.disputeWindow <= 90 * 86400
  review_window: parameters.reviewWindow >= 1 && parameters.reviewWindow <= 90 * 86400
  hourly_quota: actorActionsLastHour < 1000

examples:
  - name: the largest bond, the shortest and longest windows, and the last of the quota
    context: { actor: client-1, role: client }
    parameters:
      chainId: 31337
      contract: &escrow "0x4444444444444444444444444444444444444444"
      salt: "a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7"
      task: "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2"
      client: &client "0x1111111111111111111111111111111111111111"
      reviewer: &reviewer "0x3333333333333333333333333333333333333333"
      invited: "0000000000000000000000000000000000000000000000000000000000000000"
      token: &token "0x5555555555555555555555555555555555555555"
      bounty: "100000000000000000000"
      deposit: "1"
      bond: "100000000000000000000"
      fundBy: 1001
      claimWindow: 7776000
      submitWindow: 600
      verdictWindow: 3600
      disputeWindow: 1
      reviewWindow: 86400
      isolation: bubblewrap
    facts:
      now: 1000
      jobState: none
      escrowChainId: 31337
      escrowContract: *escrow
      escrowToken: *token
      actorAddress: *client
      roster: [*reviewer, *client]
      taskScreening: proven
      taskBeliefs: fact
      taskOwner: client-1
      taskErased: false
      taskWarnings: 0
      taskApproved: false
      actorActionsLastHour: 999
    expect: allow
  - name: a bond one unit over the bounty
    parameters: { bond: "100000000000000000001" }
    expect: deny
    broken: [bond_at_most_bounty]
  - name: no bounty
    parameters: { bounty: "0", bond: "0" }
    expect: deny
    broken: [bounty_is_positive]
  - name: an unproven task with a deposit
    facts: { taskScreening: unproven }
    expect: deny
    broken: [unproven_takes_no_deposit]
  - name: an unproven task without one
    parameters: { deposit: "0" }
    facts: { taskScreening: unproven }
    expect: allow
  - name: a warning that the client has not approved
    facts: { taskWarnings: 1 }
    expect: deny
    broken: [warnings_are_approved]
  - name: warnings that the client has approved
    facts: { taskWarnings: 3, taskApproved: true }
    expect: allow
  - name: a task that a challenge has refuted
    facts: { taskBeliefs: noise }
    expect: deny
    broken: [task_is_not_refuted]
  - name: a task that screening refused
    facts: { taskScreening: not_admitted }
    expect: deny
    broken: [task_is_admitted]
  - name: a reviewer who is not on the roster
    parameters: { reviewer: "0x6666666666666666666666666666666666666666" }
    expect: deny
    broken: [reviewer_on_roster]
  - name: the client as reviewer
    parameters: { reviewer: *client }
    expect: deny
    broken: [reviewer_is_third_party]
  - name: another client's task
    context: { actor: client-2 }
    expect: deny
    broken: [client_asks_for_own]
  - name: the operator, for a client
    context: { actor: operator-1, role: operator }
    facts: { actorAddress: "0x0000000000000000000000000000000000000000" }
    expect: allow
  - name: another chain
    parameters: { chainId: 1 }
    expect: deny
    broken: [for_this_escrow]
  - name: terms that are funded already, and lapse now
    facts: { jobState: open, now: 1001 }
    expect: deny
    broken: [not_yet_funded, fund_by_in_bounds]
  - name: terms that stay open a second too long
    parameters: { fundBy: 7777001 }
    expect: deny
    broken: [fund_by_in_bounds]
  - name: windows a second out of bounds
    parameters: { claimWindow: 7776001, submitWindow: 0, verdictWindow: 0, disputeWindow: 0, reviewWindow: 7776001 }
    expect: deny
    broken:
      [claim_window, submit_window, ten_minutes_to_submit_with_a_deposit, verdict_window, dispute_window, review_window]
  - name: a deposit, and a second too little to submit in
    parameters: { submitWindow: 599 }
    expect: deny
    broken: [ten_minutes_to_submit_with_a_deposit]
  - name: the hour's quota used up
    facts: { actorActionsLastHour: 1000 }
    expect: deny
    broken: [hourly_quota]
