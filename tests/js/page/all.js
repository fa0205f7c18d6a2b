// Every test of the page, in one browser.
import "./main-path.test.js";
import "./intake.test.js";
import "./workbook.test.js";
import "./choices.test.js";
import "./random.test.js";
import "./reading.test.js";
import "./results.test.js";
import "./takeaway.test.js";
import "./access.test.js";
