"""Users, projects, roles, invitations, the audit log and the access rules."""
