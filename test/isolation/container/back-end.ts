import { dirname } from "node:path";
import Docker from "dockerode";
import { type BackEnd, SHORT } from "../suite/back-end.js";
import { killAbove, marked, procFile } from "../suite/processes.js";

const address = process.env.FIXBOND_TEST_DOCKER_HOST;
if (!address) throw new Error("These tests need a private Docker engine. Run them with `npm run test:isolation`.");

export const socket = address.replace("unix://", "");
export const docker = new Docker({ socketPath: socket, host: "", protocol: "http" });

/** The container of the program that has this marker among its arguments. */
export function containerOf(marker: string): Docker.Container {
  return docker.getContainer(/[0-9a-f]{64}/.exec(procFile(marked(marker)[0]!, "cgroup"))![0]);
}

export async function traces(pid: number): Promise<string[]> {
  const containers = (await docker.listContainers({ all: true })).map(({ Names }) => Names[0]!);
  const volumes = ((await docker.listVolumes()).Volumes ?? []).map(({ Name }) => Name);
  return [...containers, ...volumes].filter((name) => new RegExp(`fixbond-\\d+-${pid}-`).test(name)).sort();
}

export const containerBackEnd: BackEnd = {
  name: "container",
  short: SHORT,
  kills: {
    "the subject's container": (marker) => containerOf(`${marker}-subject`).kill(),
    "the judge's container": (marker) => containerOf(`${marker}-judge`).kill(),
    "the judge": (marker) => killAbove(`${marker}-judge`, 0),
  },
  traces,
  folders: [dirname(socket)],
};
