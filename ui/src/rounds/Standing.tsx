// In the status bar: how much is signed off, and what that counts. It offers to sign a round that is done.
import { useBoardSoFar } from "../api/checks";
import { useRound, useRounds, useWorkingScope } from "../api/rounds";
import { Button } from "../parts/Button";
import { navigate } from "../route";
import { readiness, signedOff } from "../status/describe";
import { describePlace } from "../status/places";

export function Standing() {
  const gate = useBoardSoFar()?.gate;
  const scope = useWorkingScope().data;
  const hasRounds = Boolean(useRounds().data?.length);
  if (!gate || gate.total === 0) return null;
  // Neither one environment's count nor the project's is the round's.
  const label = scope?.round ? describePlace(scope) : hasRounds ? "The project today, outside rounds" : null;
  return (
    <>
      <span>
        <strong className="toned" data-tone={gate.open && label === null ? "good" : "neutral"}>
          {label ?? (gate.open ? "Ready to release" : "Not ready to release")}:
        </strong>{" "}
        {signedOff(gate)}
      </span>
      {gate.open && scope?.round && <SignLink name={scope.round} />}
    </>
  );
}

const sign = (round: string) => navigate("checks", { round, dialog: "sign" });

function SignLink({ name }: { name: string }) {
  if (!useRound(name).data?.[0].gate.open) return null;
  return (
    <button type="button" className="link" onClick={() => sign(name)}>
      Ready to release: sign it off
    </button>
  );
}

/** For an empty inbox: the way on in her round. */
export function RoundOffer({ name }: { name: string }) {
  const round = useRound(name).data?.[0];
  if (!round) return null;
  const isTested = round.open.every(({ next }) => next === "retest");
  return isTested ? (
    <Button look="solid" tone={round.gate.open ? "good" : undefined} onClick={() => sign(name)}>
      Sign off round {name}…
    </Button>
  ) : (
    <Button look="solid" onClick={() => navigate("checks", { round: name })}>
      Show the round: {readiness(round.gate)}
    </Button>
  );
}
