// The static site's Python: Pyodide, NumPy and simplega, and in them the session that the local server has too.

let session;

async function start({ address, numpy }) {
  const indexURL = new URL(address, location).href;
  const archive = fetch("simplega.zip", { cache: "no-cache" }).then((reply) => reply.arrayBuffer());
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const python = await loadPyodide({ indexURL, packages: [numpy ? new URL(numpy, location).href : "numpy"] });
  python.unpackArchive(await archive, "zip");
  return python.pyimport("simplega.lab.lecture.session").Session();
}

onmessage = async ({ data: { runtime, body } }) => {
  try {
    postMessage((await (session ??= start(runtime))).answer(body));
  } catch (error) {
    postMessage(JSON.stringify({ error: `Python could not be started from ${runtime.address}. Check the network. (${error.message})` }));
  }
};
