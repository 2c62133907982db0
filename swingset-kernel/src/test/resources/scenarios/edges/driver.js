// The corners of vatAdmin and the timer: orders, reasons and labels that a contract can see.
import { E, Far } from '@endo/far';
import { runCases } from '../lib/cases.js';
import { timerCases } from './timer.js';
import { vatAdminCases } from './vat-admin.js';

export function buildRootObject() {
  let adminRoot;
  let admin;
  let timer;
  return Far('driver', {
    async bootstrap(vats, devices) {
      adminRoot = vats.vatAdmin;
      admin = await E(adminRoot).createVatAdminService(devices.vatAdmin);
      timer = await E(vats.timer).createTimerService(devices.timer);
    },
    run: async () => ({
      timer: await runCases(timerCases(timer)),
      vatAdmin: await runCases(vatAdminCases(adminRoot, admin)),
    }),
  });
}
