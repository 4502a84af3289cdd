"""Tells whether a field looks like personal data, or like a secret."""

from functools import lru_cache

from eventbook.model.field import Field, items_of, with_elements
from eventbook.model.vocabulary import Name, reader_of, vocabulary

_TRAITS = vocabulary("gender ethnicity nationality religion maritalstatus sexualorientation bloodtype")
"""These are personal even as a choice from a list, unlike `email: [daily, never]`."""
_PERSONAL = _TRAITS | vocabulary("""
    email emailaddress emailaddr mailaddress phone phonenumber phoneno phonenum telephone telephonenumber mobilenumber
    mobileno cellphone mobilephone faxnumber msisdn firstname lastname givenname familyname middlename maidenname
    surname forename fullname nickname username birthdate dateofbirth birthday birthyear yearofbirth dob birthplace
    placeofbirth ssn socialsecuritynumber nationalid nationalidnumber nationalinsurancenumber taxpayerid passport
    passportnumber passportno driverslicense driverslicence driverlicense drivinglicence driverslicensenumber iban
    bankaccountnumber cardnumber creditcard creditcardnumber cardholder cardholdername ipaddress ipaddr clientip userip
    remoteip remoteaddr streetaddress homeaddress postaladdress mailingaddress billingaddress shippingaddress
    deliveryaddress addressline street streetname postcode postalcode zipcode licenseplate licenceplate imei salary
    medicalrecordnumber
""")
_PERSONAL_ALONE = vocabulary("ip tel mobile")
_OF_A_PERSON = vocabulary("name displayname legalname address age ip mobile latitude longitude taxid sex diagnosis")
_PEOPLE = vocabulary("""
    applicant author beneficiary buyer contact customer driver employee guest holder member passenger patient payee
    payer person recipient student subscriber user visitor
""")
_NOT_PEOPLE = vocabulary("""
    app application branch broker business class cluster company container database db depot destination device dns file
    gateway host hotel instance merchant node office organisation organization package pod product project proxy repo
    repository router server service shop store subnet support table vendor venue warehouse
""")
_PERSONAL_FORMATS = vocabulary("email idn-email phone")
_NETWORK_FORMATS = vocabulary("ipv4 ipv6")

_CODES = vocabulary("cvv cvc otp otpcode passcode cardpin mfacode recoverycode cardsecuritycode")
"""These are secret even as a number."""
_GRANTS = vocabulary("""
    access activation api auth authentication authorization bearer bot confirmation csrf github gitlab id invitation
    invite jwt link login oauth refresh reset secret security session slack user verification
""")
_KEYS = vocabulary("access api auth encryption master private secret signing ssh")
_SECRETS = (
    _CODES
    | {f"{grant}token" for grant in _GRANTS}
    | {f"{kind}key" for kind in _KEYS}
    | vocabulary("""
        password passwd pwd passphrase secret clientsecret credential jwt authorizationheader sessioncookie
        connectionstring securityanswer
    """)
)
_SECRET_ALONE = vocabulary("token authorization cookie")

_SAYS_WHETHER = vocabulary(
    "is has have had was should can use uses allow allows requires require send num count total masked"
)
_FORMS = vocabulary("value hash plain plaintext raw pem base hex lower lowercase normalized normalised e")
"""These may follow without changing what it is: `passwordHash`, `phoneE164`."""
_QUALIFIERS = vocabulary("account alternate billing card emergency home new old primary secondary work voicemail")

_TERMS = _PERSONAL | _SECRETS
_words = reader_of(
    known=_TERMS | _OF_A_PERSON | _PEOPLE | _NOT_PEOPLE | _SAYS_WHETHER | _QUALIFIERS | _FORMS,
    endings=frozenset(term for term in _TERMS if len(term) > 4) - {"phone"},  # the others end too many words
)


def _ends_with(words: Name, terms: frozenset[str]) -> bool:
    if len(words) > 1 and words[0] in _SAYS_WHETHER:
        return False
    ending = ""
    for word in reversed(words[-5:-1] if len(words) > 1 and words[-1] in _FORMS else words[-4:]):
        ending = word + ending
        if ending in terms or ending.removesuffix("s") in terms or ending.removesuffix("es") in terms:
            return True
    return False


def _is_of_a_thing(words: Name) -> bool:
    return any(word.removesuffix("s") in _NOT_PEOPLE or word in _NOT_PEOPLE for word in words)


@lru_cache(maxsize=65536)
def _name_is_personal(name: str, parent: str) -> bool:
    words, above = _words(name), _words(parent)[-1:]
    if _ends_with(words, _PERSONAL) or (len(words) == 1 and words[0] in _PERSONAL_ALONE):
        # `merchantContactEmail` is a person's, and `merchantEmail` is not.
        return not _PEOPLE.isdisjoint(words[-2:]) or not _is_of_a_thing((*above, *words[:-1]))
    if words == ("zip",):
        return above[0].endswith("address")
    whole = (*above, *words)
    for length in (1, 2):
        if "".join(whole[-length:]) in _OF_A_PERSON and whole[:-length]:
            *before, owner = whole[:-length]
            if owner.removesuffix("s") in _PEOPLE:
                return not (owner == "driver" and _is_of_a_thing(tuple(before)))
    return False


def is_personal(row: Field, parent: str) -> bool:
    """Says whether a field looks personal. `parent` is the name of the field above it."""
    if row.format in _PERSONAL_FORMATS:
        return not _is_of_a_thing(_words(row.name)[:-1]) or _name_is_personal(row.name, parent)
    if row.format in _NETWORK_FORMATS:
        return not _is_of_a_thing(_words(parent) + _words(row.name))
    if not _name_is_personal(row.name, parent) or row.types[:1] == ("boolean",):
        return False
    if row.values:
        return len(row.values) > 1 and _ends_with(_words(row.name), _TRAITS | {"sex", "diagnosis"})
    # An object called `email` is more often a message, or settings, than an address.
    return all(one.kind != "object" for one in with_elements(row.value_types)) or "address" in row.name.lower()


@lru_cache(maxsize=65536)
def is_secret_name(name: str) -> bool:
    words = _words(name)
    return (words[:-1] in ((), ("x",)) and words[-1] in _SECRET_ALONE) or _ends_with(words, _SECRETS)


def is_secret_as_a_number(name: str) -> bool:
    """A number under most secret names is a count, as in `userTokens`."""
    return _ends_with(_words(name), _CODES | {"password", "passwd", "pwd"})


def is_secret(row: Field) -> bool:
    if row.format == "password":
        return True
    if not is_secret_name(row.name) or row.values or row.format in ("date", "date-time"):
        return False
    is_text = not row.types or "string" in row.types or any(one.name == "string" for one in items_of(row.value_types))
    return is_text or (row.types[0] != "boolean" and _ends_with(_words(row.name), _CODES))
