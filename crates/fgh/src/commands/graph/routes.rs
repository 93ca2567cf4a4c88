//! `fgh graph walks`, `paths` and `alternatives`: from the arguments to each query.

use std::io::BufRead;

use anyhow::{Context, Result, anyhow, ensure};
use graphs::Hierarchy;

use super::args::{Method, Request, RouteCount};
use super::listing::Router;
use super::parallel_edges::ParallelEdges;
use crate::io::{batch, console, input};
use crate::picture::routes::Chart;
use crate::report::{self, EntryId};
use crate::status::Status;

pub(super) fn run(request: Request<'_>) -> Result<Status> {
    check_combination(request)?;
    let args = request.args;
    args.picture.prepare(args.preparation.hierarchy.as_deref())?;
    let threads = args.threads.start()?;
    // Opened first, so that a wrong name fails before a large graph is read.
    let queries_file = match &args.queries {
        Some(path) => Some((input::name(path), input::open(path)?)),
        None => None,
    };
    let network = args.file_options.read(&args.file)?;
    // Likewise, every name in the arguments is looked up before the graph is prepared.
    let avoided = args.avoiding.look_up(&network)?;
    for end in args.from.iter().chain(&args.to) {
        network.vertex(end)?;
    }
    let hierarchy = args.preparation.run(network.graph(), &args.limits.for_preparation())?;

    let searches_at_once = if queries_file.is_some() { threads } else { 1 };
    let mut free_memory =
        args.limits.memory().saturating_sub(hierarchy.as_ref().map_or(0, Hierarchy::bytes));
    if args.picture.is_wanted() {
        free_memory -= Chart::bytes_during_search(free_memory);
    }
    let router = Router {
        request,
        network: &network,
        parallel_edges: ParallelEdges::new(network.graph()),
        avoided,
        hierarchy,
        max_cost: args.max_cost.as_ref().map(|cost| network.max_cost(cost)),
        limits: args.limits.for_search().memory(free_memory / searches_at_once),
    };
    console::with_progress(
        |elapsed| args.limits.describe_progress(elapsed),
        || match queries_file {
            Some((name, text)) => answer_file(&router, &name, text),
            None => answer_arguments(&router),
        },
    )
}

/// Refuses the arguments that do not go together, where that depends on their values.
fn check_combination(Request { args, method, kth }: Request<'_>) -> Result<()> {
    let queries_path = args.queries.as_deref();
    ensure!(
        !(input::is_stdin(&args.file) && queries_path.is_some_and(input::is_stdin)),
        "the graph and the queries cannot both come from standard input"
    );
    ensure!(
        !(args.picture.is_wanted() && queries_path.is_some()),
        "--svg draws one query, not --queries"
    );
    if args.k == RouteCount::All {
        ensure!(
            args.max_cost.is_some() || args.max_stretch.is_some(),
            "-k all needs --max-cost or --max-stretch; --max-stretch 1 lists all shortest routes"
        );
        ensure!(!kth, "--kth needs a number for -k, not all");
    }
    ensure!(
        !(method == Method::PathsByYen && args.preparation.is_wanted()),
        "--algorithm yen has no use for --prepare or --hierarchy"
    );
    Ok(())
}

fn answer_arguments(router: &Router<'_>) -> Result<Status> {
    let args = router.request.args;
    let from = args.from.clone().expect("clap requires --from without --queries");
    let to = args.to.clone().expect("clap requires --to without --queries");
    batch::one(|output| router.answer(1, &[from, to], output))
}

fn answer_file(router: &Router<'_>, name: &str, text: impl BufRead + Send) -> Result<Status> {
    let mut entries = router.network.queries(text).peekable();
    ensure!(entries.peek().is_some(), "{name} holds no query");
    let numbered = entries.zip(1..).map(|(entry, query)| {
        let entry = entry.with_context(|| name.to_owned())?;
        Ok((query, entry))
    });
    batch::run(numbered, |(query, entry), output| {
        let answered = match &entry.ends {
            Some(ends) => router.answer(query, ends, output),
            None => Err(anyhow!("expected a source and a target; quote a name that holds a space")),
        };
        match answered.with_context(|| format!("{name}, line {}", entry.line)) {
            Ok(status) => Ok(status),
            Err(error) => {
                report::bad_entry(output, router.request.args.output, EntryId::Query(query), error)
            }
        }
    })
}
