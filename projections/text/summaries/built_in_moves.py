"""The sentences of the built-in moves, by outcome, and of their options."""

from projections.base.translator import Sentence

# Each is given `name`, `target` and `score`. They are in the order of miss, partial and full.
# fmt: off
OUTCOMES = {
    "act": (Sentence("{name} takes the risk and it goes wrong ({score})"),
            Sentence("{name} gets it done, but not for free ({score})"),
            Sentence("{name} takes the risk and pulls it off ({score})")),
    "strike": (Sentence("{name} attacks {target} in vain ({score})"),
               Sentence("{name} strikes {target} at a cost ({score})"),
               Sentence("{name} strikes {target} cleanly ({score})")),
    "escape": (Sentence("{name} cannot get away ({score})"),
               Sentence("{name} runs from one danger into another ({score})"),
               Sentence("{name} gets clear of the danger ({score})")),
    "rally": (Sentence("{name} fails to rally {target} ({score})"),
              Sentence("{name} rallies {target} at a cost ({score})"),
              Sentence("{name} rallies {target} ({score})")),
    "assess": (Sentence("{name} misreads the situation ({score})"),
               Sentence("{name} gets one look at the situation ({score})"),
               Sentence("{name} reads the situation well ({score})")),
    "help": (Sentence("{name} fails to help {target} ({score})"),
             Sentence("{name} helps {target}, with a snag ({score})"),
             Sentence("{name} helps {target} ({score})")),
    "hinder": (Sentence("{name} fails to hinder {target} ({score})"),
               Sentence("{name} hinders {target}, with a snag ({score})"),
               Sentence("{name} hinders {target} ({score})")),
    "bandage": (Sentence("{name} fails to bandage {target} ({score})"),
                Sentence("{name} struggles to bandage {target} ({score})"),
                Sentence("{name} bandages {target} ({score})")),
    "contact": (Sentence("{name} meets the enemy on the enemy's terms ({score})"),
                Sentence("{name} meets the enemy with a slim edge ({score})"),
                Sentence("{name} meets the enemy well prepared ({score})")),
    "fog_of_war": (Sentence("{name} stays lost in the fog of war ({score})"),
                   Sentence("{name} finds the way back, at a cost ({score})"),
                   Sentence("{name} finds the way back to friends ({score})")),
}
# fmt: on

OPTIONS = {
    "spotted": Sentence("{name} is spotted by the enemy"),
    "ammo": Sentence("{name} burns through ammunition"),
    "pinned": Sentence("{name} is pinned down, at -2 on the next move"),
    "return_fire": Sentence("{name} draws return fire"),
    "desertion": Sentence("{name} lets the faint-hearted of {target} desert"),
    "bullet": Sentence("{name} stands up in the line of fire"),
    "lost_supplies": Sentence("{name} lets {target} abandon stores"),
    "lost_gear": Sentence("{name} lets {target} abandon a special weapon"),
    "own_supply": Sentence("{name} shares personal stores with {target}"),
    "oversight": Sentence("{name} overlooks something while rallying {target}"),
    "more_bandages": Sentence("{name} uses more bandages on {target}"),
    "stabilise": Sentence("{name} leaves {target} no better, but stable"),
    "lasting_injury": Sentence("{name} patches {target} up, but it leaves a mark"),
    "initiative": Sentence("{name} seizes the initiative"),
    "coordination": Sentence("{name} has the troops acting as one"),
    "advantage": Sentence("{name} gains an advantage over the enemy"),
    "tail": Sentence("{name} is followed back, and does not know it"),
    "lost_item": Sentence("{name} loses something on the way back"),
    "exhausted": Sentence("{name} comes back exhausted, at -1 on all rolls"),
}
