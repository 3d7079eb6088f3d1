// Asks one question, with the fault and the file given as arguments, prints the answer, and never calls close().
import { VerifierProcess } from "../../services/gate/second-check/verifier/verifier-process.js";
import { FAULTY, withFault } from "./faulty-verifier.js";

console.log((await new VerifierProcess(FAULTY).ask(withFault(process.argv[2]!, process.argv[3]))).reason);
