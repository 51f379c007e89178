"""The labs. Each notebook here is the lecturer's copy, with nbgrader's marks; the students' is made from it."""
