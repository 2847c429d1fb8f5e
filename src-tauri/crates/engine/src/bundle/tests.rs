//! Three machines work and swap bundles at random. Whatever the order of imports, the outcome is the same.

use crate::{BundleContent, Desk, GateRequest, Project, verify_store};
use countersign_model::*;
use countersign_store::Durability;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use tempfile::TempDir;

const TASKS: &str = "- [ ] **T1**: **TEST:** - One\n  - Action: `true`\n  - Assert: Exit code 0\n\
                     - [ ] **T2**: **TEST:** - Two\n  - Action: `true`\n  - Assert: Exit code 0\n";

#[derive(Clone, Debug)]
enum Deed {
    /// With no state, the runner is still at it.
    Run {
        check: usize,
        state: Option<StepState>,
    },
    Decide {
        attempt: usize,
        verdict: Verdict,
    },
    Send {
        to: usize,
        everything: bool,
    },
}

fn deeds() -> impl Strategy<Value = Vec<(usize, Deed)>> {
    let state = prop::sample::select(vec![Some(StepState::Passed), Some(StepState::Failed), None]);
    let verdict = prop::sample::select(vec![Verdict::Approved, Verdict::Rejected, Verdict::Withdrawn]);
    let deed = prop_oneof![
        (0..2usize, state).prop_map(|(check, state)| Deed::Run { check, state }),
        (0..50usize, verdict).prop_map(|(attempt, verdict)| Deed::Decide { attempt, verdict }),
        (0..3usize, any::<bool>()).prop_map(|(to, everything)| Deed::Send { to, everything }),
    ];
    prop::collection::vec((0..3usize, deed), 8..30)
}

struct Machine {
    desk: Desk,
    folder: TempDir,
}

impl Machine {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("tasks.md"), TASKS).unwrap();
        Self { desk: Desk::open(Project::at(folder.path()).unwrap()).unwrap(), folder }
    }

    fn run(&self, check: usize, state: Option<StepState>) {
        let found = self.desk.project.checks(&[]).unwrap();
        let (check, id) = (&found.jobs().nth(check).unwrap().check, AttemptId::random());
        let worktree = self.desk.project.root().to_string_lossy().into_owned();
        let run = Run {
            id: RunId::random(),
            launcher: Launcher::Terminal,
            attended: false,
            host: crate::desk::host_name(),
            os: "any".to_owned(),
            source: SourceState { worktree, ..SourceState::default() },
            scope: Scope::default(),
            shard: None,
        };
        let record = |writer: &mut countersign_store::Writer| {
            let queued = Queued {
                run: run.id.clone(),
                key: check.key.clone(),
                check: writer.put_blob(serde_json::to_vec(check)?)?,
                text: check.text_fingerprint(),
                number: 1,
                follows: None,
                retries: None,
                adjustment: None,
                after_rejection: false,
            };
            let (spans, text) =
                (vec![LineSpan { stream: Stream::Stdout, at_ms: 0, lines: 1 }], format!("{id}\n"));
            let size = text.len() as u64;
            let chunk =
                ConsoleChunk { step: 0, first_line: 0, spans, size, blob: writer.put_blob(text.into())? };
            let end = state.map(|state| {
                [Event::StepEnded(StepResult::new(1, state)), Event::Finished(Finish::new(Ending::Completed))]
            });
            writer.append(&Entry::RunStarted(run.clone()))?;
            let mut events =
                [Event::Queued(queued), Event::Console(chunk)].into_iter().chain(end.into_iter().flatten());
            events.try_for_each(|event| writer.append(&Entry::Attempt(id.clone(), event)))
        };
        self.desk.store.write(Durability::Machine, record).unwrap();
    }

    fn decide(&self, index: usize, verdict: Verdict) {
        let attempts: Vec<_> = self.attempts().into_values().collect();
        let Some((attempt, _)) = attempts.get(index % attempts.len().max(1)) else { return };
        let decided = Event::Decided(crate::review::superseding(attempt, verdict, "Ada"));
        let entry = Entry::Attempt(attempt.id.clone(), decided);
        self.desk.store.write(Durability::Machine, |writer| writer.append(&entry)).unwrap();
    }

    fn export(&self, everything: bool) -> PathBuf {
        let content = if everything {
            BundleContent::Everything
        } else {
            BundleContent::Latest(GateRequest::default())
        };
        let path = self.folder.path().join(format!("{}.zip", RecordId::random()));
        self.desk.export_bundle(&content, &path).unwrap();
        path
    }

    /// Returns how many records were new.
    fn import(&self, bundle: &PathBuf) -> usize {
        self.desk.import_bundles(std::slice::from_ref(bundle)).unwrap()[0].records
    }

    /// Each as it would read after an import, with its console.
    fn attempts(&self) -> BTreeMap<AttemptId, (Attempt, Vec<ConsoleLine>)> {
        let ids = self.desk.store.read(|reader| reader.all_attempts()).unwrap();
        let load = |id: AttemptId| {
            let (mut attempt, console) =
                (self.desk.attempt(&id).unwrap(), self.desk.console_lines(&id, 0, 9).unwrap());
            attempt.mark_imported();
            (id, (attempt, console))
        };
        ids.into_iter().map(load).collect()
    }

    fn gate(&self) -> Vec<(GateState, Option<AttemptId>)> {
        let checks = self.desk.gate(&GateRequest::default()).unwrap().checks;
        checks.into_iter().map(|entry| (entry.state, entry.attempt)).collect()
    }

    fn inbox(&self) -> BTreeSet<AttemptId> {
        self.desk.inbox(Timestamp::now()).unwrap().waiting.into_iter().map(|item| item.attempt).collect()
    }

    fn faults(&self) -> Vec<Fault> {
        verify_store(&self.desk.project).unwrap().faults
    }
}

/// The machines, and every bundle that was sent, with its sender.
fn play(deeds: &[(usize, Deed)]) -> ([Machine; 3], Vec<(usize, PathBuf)>) {
    let (machines, mut sent) = ([(); 3].map(|()| Machine::new()), Vec::new());
    for (who, deed) in deeds {
        match *deed {
            Deed::Run { check, state } => machines[*who].run(check, state),
            Deed::Decide { attempt, verdict } => machines[*who].decide(attempt, verdict),
            Deed::Send { to, everything } => {
                let bundle = machines[*who].export(everything);
                machines[to].import(&bundle);
                sent.push((*who, bundle));
            }
        }
    }
    (machines, sent)
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(6), failure_persistence: None, max_shrink_iters: 40, ..Config::default() })]

    #[test]
    fn export_then_import_is_the_identity(deeds in deeds()) {
        for machine in play(&deeds).0 {
            let (copy, bundle) = (Machine::new(), machine.export(true));
            copy.import(&bundle);
            prop_assert_eq!(copy.attempts(), machine.attempts());
            prop_assert_eq!((copy.import(&bundle), machine.import(&bundle)), (0, 0));
            prop_assert_eq!((copy.faults(), machine.faults()), (vec![], vec![]));
        }
    }

    #[test]
    fn the_order_of_imports_changes_nothing(deeds in deeds(), ranks in any::<[u8; 32]>()) {
        let (machines, sent) = play(&deeds);
        let mut bundles: Vec<_> = sent.into_iter().map(|(_, bundle)| bundle).collect();
        bundles.extend(machines.iter().map(|machine| machine.export(false)));
        let (in_turn, shuffled) = (Machine::new(), Machine::new());
        bundles.iter().for_each(|bundle| _ = in_turn.import(bundle));
        let mut ranked: Vec<_> = ranks.iter().zip(&bundles).collect();
        ranked.sort();
        ranked.iter().for_each(|(_, bundle)| _ = shuffled.import(bundle));

        prop_assert_eq!(shuffled.attempts(), in_turn.attempts());
        prop_assert_eq!((shuffled.gate(), shuffled.inbox()), (in_turn.gate(), in_turn.inbox()));
        prop_assert_eq!(shuffled.faults(), vec![]);
    }

    #[test]
    fn older_bundles_never_open_a_gate_that_the_newest_keeps_closed(deeds in deeds()) {
        let (machines, sent) = play(&deeds);
        for (index, machine) in machines.iter().enumerate() {
            let copy = Machine::new();
            copy.import(&machine.export(false));
            sent.iter().filter(|(sender, _)| *sender == index).for_each(|(_, older)| _ = copy.import(older));
            for ((there, _), (here, _)) in copy.gate().into_iter().zip(machine.gate()) {
                prop_assert!(there.standing() != Standing::SignedOff || here.standing() == Standing::SignedOff);
            }
        }
    }
}
