// Preloaded with --import. Stops the clock at CLOCK_STANDS_AT, since knowledge decays and a fixture must not age.

const now = Date.parse(process.env.CLOCK_STANDS_AT);

globalThis.Date = class extends Date {
  constructor(...parts) {
    super(...(parts.length > 0 ? parts : [now]));
  }

  static now() {
    return now;
  }
};
