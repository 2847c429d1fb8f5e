//! Starting a request's categories, and summing them up once all have ended.

use super::barrier::{Lane, Lanes};
use super::omission::Omission;
use super::plan::SuitePlan;
use super::{result_file, verdict};
use crate::{Desk, Project, Result, RunHandle, RunOptions};
use countersign_formats::results::read_request;
use countersign_model::suite::*;
use countersign_model::{Attempt, Ending};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::watch;

pub struct SuiteRun {
    pub run: RunHandle,
    desk: Desk,
    plan: Arc<SuitePlan>,
    lanes: watch::Receiver<Lanes>,
    started: Instant,
}

impl Project {
    /// The request in the file at `path`, and a warning for each of its keys that means nothing.
    pub fn read_suite_request(&self, path: &Path) -> Result<(SuiteRequest, Vec<String>), SuiteError> {
        let file = self.name_of(path);
        let bytes = self.read_bytes(&file).map_err(|error| {
            SuiteError::new(SuiteErrorKind::FileError, error.to_string()).with("path", &file)
        })?;
        read_request(&file, &bytes)
    }
}

impl Desk {
    /// Call it inside a tokio runtime.
    pub fn start_suite(&self, plan: SuitePlan, options: RunOptions) -> Result<SuiteRun> {
        if plan.request.test_results_dir.is_some() {
            result_file::prepare_folder(&result_file::folder(&self.project, &plan.request))?;
        }
        plan.parts.iter().try_for_each(|part| result_file::prepare(&part.result_path))?;
        let (plan, started) = (Arc::new(plan), Instant::now());
        let options = RunOptions { jobs: options.jobs.or(Some(plan.parts.len())), ..options };
        let run = self.start(Arc::clone(&plan).source().checks, options)?;
        Ok(SuiteRun { run, desk: self.clone(), lanes: plan.barrier.watch(), plan, started })
    }
}

impl SuiteRun {
    /// Each category's lane, once one has changed. None when the run is over.
    pub async fn progress(&mut self) -> Option<Vec<(String, Lane)>> {
        loop {
            tokio::select! {
                biased;
                Ok(()) = self.lanes.changed() => break,
                event = self.run.events.recv() => drop(event?),
            }
        }
        Some(self.lanes.borrow_and_update().clone().into_iter().collect())
    }

    /// The summary is made from the result files, as the barrier reads them back.
    pub async fn finished(self) -> Result<SuiteSummary> {
        let Self { run, desk, plan, started, .. } = self;
        let id = run.id.clone();
        let attempts = run.finished().await?;
        if attempts.iter().any(|attempt| attempt.ending() == Some(Ending::Stopped)) {
            return Err(
                SuiteError::new(SuiteErrorKind::AgentError, "the run was stopped before its end").into()
            );
        }
        let results = plan.parts.iter().map(|part| {
            Ok((part.result_path.display().to_string(), result_file::read_back(&part.result_path, &id)?))
        });
        let results = results.collect::<Result<Vec<_>>>()?;
        let lines = plan.barrier.merged_coverage().counts();
        let coverage = MergedCoverage { lines, threshold: plan.request.coverage_threshold };
        let mut summary = SuiteSummary::of(&results, coverage, started.elapsed().as_secs_f64())?;
        let passed_over = plan.passed_over(&plan.barrier.passed_over());
        let left_out = plan.left_out.iter().filter(|it| it.omission != Some(Omission::Configured));
        summary.left_out = left_out.chain(&passed_over).map(ToString::to_string).collect();
        summary.warnings.extend(attempts.iter().filter_map(verdict::doubt_warning));
        if coverage.threshold.is_none() {
            summary.warnings.extend(earlier_threshold(&desk, &attempts)?);
        }
        Ok(summary)
    }
}

/// The summary answers its own request, so it has to say why a pass may not be approved.
fn earlier_threshold(desk: &Desk, attempts: &[Attempt]) -> Result<Option<String>> {
    let missed = attempts.iter().find_map(|attempt| desk.threshold_missed_by(attempt).transpose());
    Ok(missed.transpose()?.map(|percent| {
        format!(
            "not approved until the whole suite meets the threshold of {percent}% that an earlier run missed"
        )
    }))
}
