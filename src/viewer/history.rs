//! Undo and redo. A pour or a breach by hand is no edit of the scene's text, but it takes its turn
//! among those that are.

use super::session::Session;
use crate::diagnostic::Result;
use crate::world::FlowEvent;

/// The flow's events as they were or would be, and how many edits of the scene had been made then.
type Step = (usize, Vec<FlowEvent>);

#[derive(Default)]
pub(super) struct FlowHistory {
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl FlowHistory {
    /// A new edit of the scene leaves nothing to redo.
    pub(super) fn forget_redo(&mut self) {
        self.redo.clear();
    }
}

impl Session {
    /// As one step to undo.
    pub(super) fn set_flow_events(&mut self, events: Vec<FlowEvent>) {
        self.document.end_gesture();
        self.document.forget_redo();
        self.flow_history.forget_redo();
        let before = std::mem::replace(&mut self.shot.flow_events, events);
        self.flow_history.undo.push((self.document.steps_done(), before));
    }

    pub(super) fn add_flow_event(&mut self, event: FlowEvent) {
        let mut events = self.shot.flow_events.clone();
        events.insert(events.partition_point(|it| it.time <= event.time), event);
        self.set_flow_events(events);
    }

    pub(super) fn can_undo(&self) -> bool {
        self.document.can_undo() || self.is_next(&self.flow_history.undo)
    }

    pub(super) fn can_redo(&self) -> bool {
        self.document.can_redo() || self.is_next(&self.flow_history.redo)
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let (FlowHistory { undo, redo }, edits) =
            (&mut self.flow_history, self.document.steps_done());
        if step(undo, redo, edits, &mut self.shot.flow_events) {
            return Ok(());
        }
        self.is_stale = true;
        self.document.undo()
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let (FlowHistory { undo, redo }, edits) =
            (&mut self.flow_history, self.document.steps_done());
        if step(redo, undo, edits, &mut self.shot.flow_events) {
            return Ok(());
        }
        self.is_stale = true;
        self.document.redo()
    }

    fn is_next(&self, steps: &[Step]) -> bool {
        steps.last().is_some_and(|(edits, _)| *edits == self.document.steps_done())
    }
}

/// Takes the last step of `from`, unless an edit of the scene comes first. Says whether it did.
fn step(
    from: &mut Vec<Step>,
    to: &mut Vec<Step>,
    edits: usize,
    events: &mut Vec<FlowEvent>,
) -> bool {
    let Some((_, other)) = from.pop_if(|(then, _)| *then == edits) else { return false };
    to.push((edits, std::mem::replace(events, other)));
    true
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::open;
    use crate::world::FlowAction;

    #[test]
    fn pours_and_edits_are_undone_and_redone_in_their_order() {
        let mut session = open(Scene::parse("wind.speed = 1").unwrap());
        let state = |it: &Session| (it.keys().wind.speed, it.shot.flow_events.len());
        let action = FlowAction::Pour { radius: 1.0, rate: 1.0, seconds: 1.0 };
        let pour = FlowEvent { time: 0.0, place: glam::DVec2::ZERO, action };
        let blow = |it: &mut Session, speed: f32| {
            it.edit_in_one_step(&[("wind.speed".into(), json!(speed))]).unwrap()
        };
        session.add_flow_event(pour);
        blow(&mut session, 2.0);
        session.add_flow_event(pour);
        session.set_flow_events(Vec::new());
        blow(&mut session, 3.0);

        let states = [(1.0, 0), (1.0, 1), (2.0, 1), (2.0, 2), (2.0, 0), (3.0, 0)];
        for expected in states.into_iter().rev().skip(1) {
            session.undo().unwrap();
            assert_eq!(state(&session), expected);
        }
        assert!(!session.can_undo());
        for expected in states.into_iter().skip(1) {
            assert!(session.can_redo());
            session.redo().unwrap();
            assert_eq!(state(&session), expected);
        }
        session.undo().unwrap();
        session.add_flow_event(pour);
        assert!(!session.can_redo());
    }
}
