// Azure Monitor holds the Event in the columns of AKSAudit and AKSAuditAdmin, or as text.
import { fieldsOf, parsed, type Fields } from './fields';

/** `az monitor log-analytics query` prints the columns that hold JSON as text. */
export function fromAks(row: Fields): unknown {
  // In the table AzureDiagnostics, or in a storage account or event hub.
  if (row.AuditId === undefined) return row.log_s ?? fieldsOf(row.properties).log;
  return {
    auditID: row.AuditId,
    stage: row.Stage,
    verb: row.Verb,
    requestURI: row.RequestUri,
    requestReceivedTimestamp: row.RequestReceivedTime,
    userAgent: row.UserAgent,
    user: parsed(row.User),
    objectRef: parsed(row.ObjectRef),
    responseStatus: parsed(row.ResponseStatus),
    requestObject: parsed(row.RequestObject),
    responseObject: parsed(row.ResponseObject),
    annotations: parsed(row.Annotations),
  };
}
