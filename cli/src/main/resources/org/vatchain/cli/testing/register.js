// Node.js loads this before each test file.
import { register } from 'node:module';

register('./hooks.js', import.meta.url);
