"""The three armies that come ready made."""

from collections.abc import Mapping
from types import MappingProxyType

from domain.model.armies import Army, Medal, Rank


def _rank(name: str, *abbreviations: str) -> Rank:
    return Rank(name=name, abbreviations=abbreviations)


def _officer(name: str, *abbreviations: str) -> Rank:
    return Rank(name=name, abbreviations=abbreviations, officer=True)


def _medal(
    name: str, *abbreviations: str, lowest: str | None = None, highest: str | None = None
) -> Medal:
    return Medal(name=name, abbreviations=abbreviations, lowest=lowest, highest=highest)


_CAPTAIN_AND_ABOVE = (
    _officer("Captain", "Capt", "Cpt"),
    _officer("Major", "Maj"),
    _officer("Lieutenant Colonel", "Lt Col", "LTC", "Lieut Col"),
    _officer("Colonel", "Col"),
)
_BRITISH = Army(
    name="british-ww1",
    ranks=(
        _rank("Private", "Pte", "Pvt"),
        _rank("Lance Corporal", "LCpl", "L/Cpl"),
        _rank("Corporal", "Cpl"),
        _rank("Sergeant", "Sgt", "Sjt", "Serjeant"),
        _rank("Company Sergeant Major", "CSM"),
        _rank("Regimental Sergeant Major", "RSM"),
        _officer("Second Lieutenant", "2Lt", "2/Lt", "2nd Lt", "2nd Lieutenant"),
        _officer("Lieutenant", "Lt", "Lieut"),
        *_CAPTAIN_AND_ABOVE,
    ),
    medals=(
        _medal("Victoria Cross", "VC"),
        _medal("Distinguished Service Order", "DSO", lowest="Second Lieutenant"),
        _medal("Military Cross", "MC", lowest="Company Sergeant Major", highest="Captain"),
        _medal("Distinguished Conduct Medal", "DCM", highest="Regimental Sergeant Major"),
        _medal("Military Medal", "MM", highest="Regimental Sergeant Major"),
        _medal("Mention in Despatches", "MiD", "Mentioned in Despatches", "Mention in Dispatches"),
    ),
)
_AMERICAN = Army(
    name="us-ww2",
    ranks=(
        _rank("Private", "Pvt"),
        _rank("Private First Class", "PFC"),
        _rank("Corporal", "Cpl"),
        _rank("Sergeant", "Sgt"),
        _rank("Staff Sergeant", "SSgt", "S/Sgt", "SSG"),
        _rank("Technical Sergeant", "TSgt", "T/Sgt", "Tech Sgt"),
        _rank("Master Sergeant", "MSgt", "M/Sgt", "MSG"),
        _officer("Second Lieutenant", "2Lt", "2nd Lt", "2nd Lieutenant"),
        _officer("First Lieutenant", "1Lt", "1st Lt", "1st Lieutenant"),
        *_CAPTAIN_AND_ABOVE,
    ),
    medals=(
        _medal("Medal of Honor", "MoH", "Medal of Honour"),
        _medal("Distinguished Service Cross", "DSC"),
        _medal("Silver Star", "SS", "SSM"),
        _medal("Distinguished Flying Cross", "DFC"),
        _medal("Bronze Star", "BS", "BSM"),
        _medal("Air Medal", "AM"),
        _medal("Purple Heart", "PH"),
    ),
)
_SOVIET = Army(
    name="soviet-ww2",
    ranks=(
        _rank("Private", "Pvt", "Pte"),
        _rank("Yefreytor", "Yefr", "Efreitor"),
        _rank("Junior Sergeant", "Jr Sgt"),
        _rank("Sergeant", "Sgt"),
        _rank("Senior Sergeant", "Sr Sgt"),
        _rank("Starshina"),
        _officer("Junior Lieutenant", "Jr Lt"),
        _officer("Lieutenant", "Lt", "Lieut"),
        _officer("Senior Lieutenant", "Sr Lt"),
        *_CAPTAIN_AND_ABOVE,
    ),
    medals=(
        _medal("Hero of the Soviet Union", "HSU"),
        _medal("Order of the Red Banner", "ORB", "Red Banner"),
        _medal("Order of the Patriotic War", "OPW"),
        _medal("Order of the Red Star", "ORS", "Red Star"),
        _medal("Order of Glory", highest="Starshina"),
        _medal("Medal for Courage", "For Courage"),
        _medal("Medal for Battle Merit", "For Battle Merit"),
    ),
)
PRESETS: Mapping[str, Army] = MappingProxyType(
    {army.name: army for army in (_BRITISH, _AMERICAN, _SOVIET)}
)
