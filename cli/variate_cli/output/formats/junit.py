"""JUnit XML, which CI systems display: one test suite per subject, and one case per check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from variate_cli.output.combined import CombinedValidation
from variate_cli.output.results import Validation
from variate_cli.output.sink import Sink
from variate_cli.output.text import printable


def write_validation(validation: Validation, sink: Sink) -> None:
    suites = Element("testsuites", _counts(validation), name="variate validate")
    parts = validation.parts if isinstance(validation, CombinedValidation) else [validation]
    suites.extend([_suite(part) for part in parts])
    indent(suites)
    sink.write(tostring(suites, encoding="utf-8", xml_declaration=True) + b"\n")


def _counts(validation: Validation) -> dict[str, str]:
    failures = sum(not check.ok for check in validation.checks)
    return {"tests": str(len(validation.checks)), "failures": str(failures), "errors": "0"}


def _suite(validation: Validation) -> Element:
    subject = printable(validation.subject)
    suite = Element("testsuite", _counts(validation), name=subject)
    for check in validation.checks:
        case = SubElement(suite, "testcase", classname=subject, name=printable(check.name))
        detail = printable(check.detail)
        text = "\n".join([detail, *map(printable, validation.evidence.get(check.name, ()))])
        if check.ok:
            SubElement(case, "system-out").text = text
        else:
            SubElement(case, "failure", message=detail).text = text
    return suite


WRITERS = {Validation: write_validation}
