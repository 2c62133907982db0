package org.vatchain.app.simulation;

/** What a simulation has been through, counted so that a test can tell that it did something. */
enum Event {
  BLOCK,
  JAVASCRIPT_CHAIN,
  VAT_PAUSED,
  VAT_RESUMED,
  VAT_EVENT,
  CHILD_ENDED,
  SLASH,
  UNBONDING,
  REWARD,
  TALLY,
  ALLOWANCE,
  STOP_FOR_UPGRADE,
  CRASH,
  CRASH_WHILE_RECOVERING,
  POWER_LOSS,
  ABANDONED_BLOCK,
  ROLLBACK,
  STATE_SYNC,
  BETRAYAL,
  REFUSAL_AFTER_BETRAYAL
}
