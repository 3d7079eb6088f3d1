import { randomUUID } from "node:crypto";
import { Refusal } from "../../../verdict/diagnostic.js";
import { withdrawAs } from "../../escrow/actions/settle.js";
import type { Report } from "../../escrow/report.js";
