"""JUnit XML, which CI systems display: one test case per check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from variate_cli.output.results import Validation
from variate_cli.output.sink import Sink
from variate_cli.output.text import printable


def write_validation(validation: Validation, sink: Sink) -> None:
    subject = printable(validation.subject)
    counts = {
        "tests": str(len(validation.checks)),
        "failures": str(sum(not check.ok for check in validation.checks)),
        "errors": "0",
    }
    suites = Element("testsuites", counts, name="variate validate")
    suite = SubElement(suites, "testsuite", counts, name=subject)
    for check in validation.checks:
        case = SubElement(suite, "testcase", classname=subject, name=printable(check.name))
        detail = printable(check.detail)
        text = "\n".join([detail, *map(printable, validation.evidence.get(check.name, ()))])
        if check.ok:
            SubElement(case, "system-out").text = text
        else:
            SubElement(case, "failure", message=detail).text = text
    indent(suites)
    sink.write(tostring(suites, encoding="utf-8", xml_declaration=True) + b"\n")


WRITERS = {Validation: write_validation}
