// The hooks. Each module installs its own as it loads.

import './copying.js';
import './elements.js';
import './responses.js';
import './sheets.js';
import './timers.js';
